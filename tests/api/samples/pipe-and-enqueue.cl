// The source of pipe-and-enqueue.bin, which stands for what users have stored: never build that again.
kernel void k(global int *out, queue_t q, write_only pipe int in, read_only pipe int from) {
  int packet = 40;
  write_pipe(in, &packet);
  clk_event_t read;
  enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 0, NULL, &read, ^{
    read_pipe(from, out);
  });
  enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2), 1, &read, NULL, ^{
    atomic_inc(out);
  });
  release_event(read);
}
