// Every file of the tests begins with this, so that it can be precompiled.
#include <gtest/gtest.h>
#if __has_include(<gmock/gmock.h>)
#include <gmock/gmock.h>
#endif
