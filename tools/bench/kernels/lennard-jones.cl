// Molecular dynamics: the force on each atom from those of its neighbour list that are within the cut-off.
__kernel void forces(__global const float4 *position, __global const int *neighbours, __global const int *counts,
                     __global float4 *force, int atoms, float cutoff_squared) {
  const int atom = get_global_id(0);
  if (atom >= atoms)
    return;
  const float3 here = position[atom].xyz;
  float3 sum = 0;
  float energy = 0;
  for (int n = 0; n < counts[atom]; n++) {
    const float3 apart = here - position[neighbours[n * atoms + atom]].xyz;
    const float r2 = dot(apart, apart);
    if (r2 < cutoff_squared) {
      const float inverse2 = 1 / r2;
      const float inverse6 = inverse2 * inverse2 * inverse2;
      sum += apart * (24 * inverse2 * inverse6 * (2 * inverse6 - 1));
      energy += 2 * inverse6 * (inverse6 - 1);
    }
  }
  force[atom] = (float4)(sum, energy);
}
