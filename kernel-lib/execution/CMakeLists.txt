weft_builtins(synchronization.cl work-item.cl)
