// The source of format-1.bin, which release 0.1.0 built with -cl-std=CL3.0. That file must never be rebuilt.
constant int table[] = {3, 5, 7};
global int forty = 40;
global int *global where = &forty;

float hypotenuse(float2 sides) { return length(sides); }

kernel void k(global uint *out) {
  local int tile[16];
  tile[get_local_id(0)] = table[get_local_id(0) % 3];
  barrier(CLK_LOCAL_MEM_FENCE);
  const int five = convert_int_rte(hypotenuse((float2)(tile[0], 4)));
  if (five != tile[1])
    printf("%d\n", five);
  out[get_global_id(0)] = *where + work_group_reduce_add(1) / 8 + five - tile[4];
}
