// One iteration of PageRank in which each vertex pulls from those that link to it.
__kernel void share(__global const float *ranks, __global const int *out_degrees, __global float *shares) {
  const int vertex = get_global_id(0);
  shares[vertex] = out_degrees[vertex] > 0 ? ranks[vertex] / out_degrees[vertex] : 0;
}

__kernel void pull(__global const int *starts, __global const int *sources, __global const float *shares,
                   __global float *ranks, float damping) {
  const int vertex = get_global_id(0);
  float sum = 0;
  for (int edge = starts[vertex]; edge < starts[vertex + 1]; edge++)
    sum += shares[sources[edge]];
  ranks[vertex] = 1 - damping + damping * sum;
}
