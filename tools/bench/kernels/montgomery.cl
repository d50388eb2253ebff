// Multiplies 256-bit numbers modulo a prime in Montgomery's form, again and again, as elliptic-curve code does.
#define LIMBS 8

typedef struct {
  uint limb[LIMBS];
} Number;

// `inverse` is -1 / modulus, modulo 2^32. The modulus is below 2^255.
Number multiply(Number a, Number b, Number modulus, uint inverse) {
  uint t[LIMBS] = {0};
  for (int i = 0; i < LIMBS; i++) {
    ulong product = (ulong)a.limb[0] * b.limb[i] + t[0];
    const uint m = (uint)product * inverse;
    ulong reduced = (ulong)m * modulus.limb[0] + (uint)product;
    for (int j = 1; j < LIMBS; j++) {
      product = (ulong)a.limb[j] * b.limb[i] + t[j] + (product >> 32);
      reduced = (ulong)m * modulus.limb[j] + (uint)product + (reduced >> 32);
      t[j - 1] = reduced;
    }
    t[LIMBS - 1] = (product >> 32) + (reduced >> 32);
  }
  Number result;
  long borrow = 0;
  for (int j = 0; j < LIMBS; j++) {
    borrow += (long)t[j] - modulus.limb[j];
    result.limb[j] = borrow;
    borrow >>= 32;
  }
  if (borrow)
    for (int j = 0; j < LIMBS; j++)
      result.limb[j] = t[j];
  return result;
}

__kernel void square_repeatedly(__global const Number *numbers, __global Number *powers, Number modulus, uint inverse,
                                int squarings) {
  Number value = numbers[get_global_id(0)];
  for (int i = 0; i < squarings; i++)
    value = multiply(value, value, modulus, inverse);
  powers[get_global_id(0)] = value;
}
