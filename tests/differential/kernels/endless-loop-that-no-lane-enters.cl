// A loop without an exit must not run under an empty mask.
// launch: global=20 local=20 n=99
int spin(void) {
  for (;;)
    ;
}
kernel void run(global int *out, int n) {
  const int i = get_global_id(0);
  out[i] = i == n ? spin() : 3;
}
