weft_builtins(address-spaces.cl async-copies.cl atomics.cl legacy-atomics.cl vector-access.cl)
