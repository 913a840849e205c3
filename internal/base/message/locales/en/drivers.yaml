function.uncallable: "The tests cannot call {{.Name}}, because in your code it is a value and not a function. If a variable has the same name, rename the variable."
