weft_builtins(clock.cl enqueue.cl pipes.cl synchronization.cl work-item.cl)
