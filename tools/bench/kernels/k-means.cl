// The assignment step of k-means, on points stored feature by feature, with the size of each cluster counted.
#define CLUSTERS 32

__kernel void assign(__global const float *points, __global const float *centres, __global int *labels,
                     __global uint *sizes, int features) {
  __local uint group_sizes[CLUSTERS];
  const int point = get_global_id(0), count = get_global_size(0), item = get_local_id(0);
  if (item < CLUSTERS)
    group_sizes[item] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  float nearest = FLT_MAX;
  int label = 0;
  for (int cluster = 0; cluster < CLUSTERS; cluster++) {
    float distance = 0;
    for (int f = 0; f < features; f++) {
      const float apart = points[f * count + point] - centres[cluster * features + f];
      distance += apart * apart;
    }
    if (distance < nearest) {
      nearest = distance;
      label = cluster;
    }
  }
  labels[point] = label;
  atomic_inc(&group_sizes[label]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < CLUSTERS)
    atomic_add(&sizes[item], group_sizes[item]);
}
