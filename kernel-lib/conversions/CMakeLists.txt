weft_builtins(half-storage.cl to-char.cl to-float.cl to-int.cl to-long.cl to-short.cl)
