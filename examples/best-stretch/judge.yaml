language_factors: true
reference: accepted/running_sum.c
generator_max_size: 20000
