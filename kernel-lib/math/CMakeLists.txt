weft_builtins(half.cl float.cl double.cl)
