weft_builtins(reference-float.cl reference-double.cl)
