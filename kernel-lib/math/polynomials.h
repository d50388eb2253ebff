// Minimax polynomials, written by fit-polynomials.py.
#pragma once

#include "precision.h"

#if PRECISION == 32

// exp(x) = 1 + x P(x), where P takes -0.3467 to 0.3467. The weighted error is 2^-23.4.
INLINE float exp_polynomial(float x) {
  float sum = 0x1.0fa25ep-7f;
  sum = multiply_add(sum, x, 0x1.573acep-5f);
  sum = multiply_add(sum, x, 0x1.555a7cp-3f);
  sum = multiply_add(sum, x, 0x1.fffdc4p-2f);
  sum = multiply_add(sum, x, 0x1.fffff6p-1f);
  return sum;
}

// exp2(x) = 1 + x P(x), where P takes -0.5 to 0.5. The weighted error is 2^-28.3.
INLINE float exp2_polynomial(float x) {
  float sum = 0x1.4183c4p-13f;
  sum = multiply_add(sum, x, 0x1.5f0a6ap-10f);
  sum = multiply_add(sum, x, 0x1.3b2dcap-7f);
  sum = multiply_add(sum, x, 0x1.c6af78p-5f);
  sum = multiply_add(sum, x, 0x1.ebfbdcp-3f);
  sum = multiply_add(sum, x, 0x1.62e43p-1f);
  return sum;
}

// exp10(x) = 1 + x P(x), where P takes -0.1506 to 0.1506. The weighted error is 2^-28.5.
INLINE float exp10_polynomial(float x) {
  float sum = 0x1.a6677ap-3f;
  sum = multiply_add(sum, x, 0x1.156bbep-1f);
  sum = multiply_add(sum, x, 0x1.2bd9e2p+0f);
  sum = multiply_add(sum, x, 0x1.046f9ap+1f);
  sum = multiply_add(sum, x, 0x1.53524ap+1f);
  sum = multiply_add(sum, x, 0x1.26bb1cp+1f);
  return sum;
}

// expm1(x) = x + x^2 P(x), where P takes -0.3467 to 0.3467. The weighted error is 2^-26.1.
INLINE float expm1_polynomial(float x) {
  float sum = 0x1.6b80f8p-10f;
  sum = multiply_add(sum, x, 0x1.12267p-7f);
  sum = multiply_add(sum, x, 0x1.55570ap-5f);
  sum = multiply_add(sum, x, 0x1.5554b2p-3f);
  sum = multiply_add(sum, x, 0x1.fffffep-2f);
  return sum;
}

// log1p(x) = x + x^2 P(x), where P takes -0.293 to 0.4143. The weighted error is 2^-25.0.
INLINE float log1p_polynomial(float x) {
  float even = -0x1.252036p-3f;
  even = multiply_add(even, x * x, -0x1.5358fp-3f);
  even = multiply_add(even, x * x, -0x1.0004b4p-2f);
  float odd = 0x1.66174ap-4f;
  odd = multiply_add(odd, x * x, 0x1.31826cp-3f);
  odd = multiply_add(odd, x * x, 0x1.98d2a8p-3f);
  odd = multiply_add(odd, x * x, 0x1.5556f4p-2f);
  return multiply_add(multiply_add(even, x, odd), x, -0x1.fffffap-2f);
}

// log2((1 + x) / (1 - x)) = 2 x / ln(2) + x^3 P(x^2), where P takes 0 to 0.02944. The weighted error is 2^-30.2.
INLINE float log2_ratio_polynomial(float x) {
  float sum = 0x1.b93e16p-2f;
  sum = multiply_add(sum, x, 0x1.274ca2p-1f);
  sum = multiply_add(sum, x, 0x1.ec70d2p-1f);
  return sum;
}

// sin(x) = x + x^3 P(x^2), where P takes 0 to 2.5. The weighted error is 2^-26.6.
INLINE float sin_polynomial(float x) {
  float sum = 0x1.5c46bp-19f;
  sum = multiply_add(sum, x, -0x1.9f5508p-13f);
  sum = multiply_add(sum, x, 0x1.110e3cp-7f);
  sum = multiply_add(sum, x, -0x1.555548p-3f);
  return sum;
}

// sinpi(x) = x P(x^2), where P takes 0 to 0.25. The weighted error is 2^-25.0.
INLINE float sinpi_polynomial(float x) {
  float sum = 0x1.407316p-4f;
  sum = multiply_add(sum, x, -0x1.3283f8p-1f);
  sum = multiply_add(sum, x, 0x1.466b86p+1f);
  sum = multiply_add(sum, x, -0x1.4abbdcp+2f);
  sum = multiply_add(sum, x, 0x1.921fb6p+1f);
  return sum;
}

// tan(x) = x + x^3 P(x^2), where P takes 0 to 0.63. The weighted error is 2^-25.5.
INLINE float tan_polynomial(float x) {
  float sum = 0x1.3aa7f4p-7f;
  sum = multiply_add(sum, x, 0x1.693bb2p-9f);
  sum = multiply_add(sum, x, 0x1.93f24p-6f);
  sum = multiply_add(sum, x, 0x1.b508ecp-5f);
  sum = multiply_add(sum, x, 0x1.11319ep-3f);
  sum = multiply_add(sum, x, 0x1.5554ccp-2f);
  return sum;
}

// asin(x) = x + x^3 P(x^2), where P takes 0 to 0.25. The weighted error is 2^-27.6.
INLINE float asin_polynomial(float x) {
  float sum = 0x1.5959aap-5f;
  sum = multiply_add(sum, x, 0x1.8c415ap-6f);
  sum = multiply_add(sum, x, 0x1.747b72p-5f);
  sum = multiply_add(sum, x, 0x1.330206p-4f);
  sum = multiply_add(sum, x, 0x1.5555c8p-3f);
  return sum;
}

// atan(x) = x + x^3 P(x^2), where P takes 0 to 1. The weighted error is 2^-25.8.
INLINE float atan_polynomial(float x) {
  float even = -0x1.0c1de8p-6f;
  even = multiply_add(even, x * x, -0x1.3551f4p-4f);
  even = multiply_add(even, x * x, -0x1.230a98p-3f);
  float odd = 0x1.7eb5b4p-9f;
  odd = multiply_add(odd, x * x, 0x1.61f27p-5f);
  odd = multiply_add(odd, x * x, 0x1.b4defep-4f);
  odd = multiply_add(odd, x * x, 0x1.9978ecp-3f);
  return multiply_add(multiply_add(even, x, odd), x, -0x1.5554dcp-2f);
}

// sinh(x) = x + x^3 P(x^2), where P takes 0 to 4. The weighted error is 2^-24.4.
INLINE float sinh_polynomial(float x) {
  float sum = 0x1.930f84p-19f;
  sum = multiply_add(sum, x, 0x1.9e6618p-13f);
  sum = multiply_add(sum, x, 0x1.1119b6p-7f);
  sum = multiply_add(sum, x, 0x1.55552p-3f);
  return sum;
}

// erf(x) = -expm1(x P(x)), where P takes 0 to 4. The weighted error is 2^-24.2.
INLINE float erf_polynomial(float x) {
  float even = 0x1.8b2948p-12f;
  even = multiply_add(even, x * x, -0x1.d29ee8p-13f);
  even = multiply_add(even, x * x, -0x1.a52504p-4f);
  float odd = -0x1.50de6p-15f;
  odd = multiply_add(odd, x * x, -0x1.450014p-10f);
  odd = multiply_add(odd, x * x, 0x1.3cc346p-6f);
  odd = multiply_add(odd, x * x, -0x1.45f286p-1f);
  return multiply_add(multiply_add(even, x, odd), x, -0x1.20dd76p+0f);
}

// erfc(x) = exp(-x^2) P((x - 2) / (x + 2)) / (1 + 2 x), where P takes -1 to 0.68. The weighted error is 2^-25.4.
INLINE float erfc_polynomial(float x) {
  float even = -0x1.42b9a4p-10f;
  even = multiply_add(even, x * x, 0x1.1af226p-7f);
  even = multiply_add(even, x * x, -0x1.bc0e98p-5f);
  even = multiply_add(even, x * x, -0x1.540816p-3f);
  float odd = -0x1.a3e842p-12f;
  odd = multiply_add(odd, x * x, 0x1.584a1p-10f);
  odd = multiply_add(odd, x * x, -0x1.081386p-7f);
  odd = multiply_add(odd, x * x, 0x1.4ffc02p-3f);
  odd = multiply_add(odd, x * x, -0x1.7bf608p-4f);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.46e80ep+0f);
}

// exp2(x) = 1 + x P(x), where P takes 0 to 1. The weighted error is 2^-23.5.
INLINE float native_exp2_polynomial(float x) {
  float sum = 0x1.e968bp-10f;
  sum = multiply_add(sum, x, 0x1.277c3p-7f);
  sum = multiply_add(sum, x, 0x1.c91c0ep-5f);
  sum = multiply_add(sum, x, 0x1.ebdb6ap-3f);
  sum = multiply_add(sum, x, 0x1.62e4bap-1f);
  return sum;
}

// log2(1 + x) = x P(x), where P takes -0.293 to 0.4143. The weighted error is 2^-19.8.
INLINE float native_log2_polynomial(float x) {
  float even = 0x1.5f7e72p-3f;
  even = multiply_add(even, x * x, 0x1.2ecda8p-2f);
  even = multiply_add(even, x * x, 0x1.ec294ap-2f);
  float odd = -0x1.13ce52p-2f;
  odd = multiply_add(odd, x * x, -0x1.6ffeaap-2f);
  odd = multiply_add(odd, x * x, -0x1.715692p-1f);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.71548ep+0f);
}

// log2(1 + x) = x P(x), where P takes -0.293 to 0.4143. The weighted error is 2^-11.5.
INLINE float half_log2_polynomial(float x) {
  float sum = -0x1.4f9afp-2f;
  sum = multiply_add(sum, x, 0x1.05c6b6p-1f);
  sum = multiply_add(sum, x, -0x1.72d7c8p-1f);
  sum = multiply_add(sum, x, 0x1.7138a4p+0f);
  return sum;
}

// sinpi(x) = x P(x^2), where P takes 0 to 0.25. The weighted error is 2^-19.5.
INLINE float native_sinpi_polynomial(float x) {
  float sum = -0x1.1c99fap-1f;
  sum = multiply_add(sum, x, 0x1.45772cp+1f);
  sum = multiply_add(sum, x, -0x1.4ab4dap+2f);
  sum = multiply_add(sum, x, 0x1.921f94p+1f);
  return sum;
}

#else

// exp(x) = 1 + x P(x), where P takes -0.3467 to 0.3467. The weighted error is 2^-57.9.
INLINE double exp_polynomial(double x) {
  double even = 0x1.ada19b76011c9p-26;
  even = multiply_add(even, x * x, 0x1.71df0f4c5ed7dp-19);
  even = multiply_add(even, x * x, 0x1.a01a013479ed8p-13);
  even = multiply_add(even, x * x, 0x1.1111111125cc6p-7);
  even = multiply_add(even, x * x, 0x1.5555555555502p-3);
  double odd = 0x1.28ae0ce2551f6p-22;
  odd = multiply_add(odd, x * x, 0x1.a01999506c72p-16);
  odd = multiply_add(odd, x * x, 0x1.6c16c1847b1c1p-10);
  odd = multiply_add(odd, x * x, 0x1.55555555506b1p-5);
  odd = multiply_add(odd, x * x, 0x1.000000000000ap-1);
  return multiply_add(multiply_add(even, x, odd), x, 0x1p+0);
}

// exp2(x) = 1 + x P(x), where P takes -0.5 to 0.5. The weighted error is 2^-57.7.
INLINE double exp2_polynomial(double x) {
  double even = 0x1.e826b72367fc6p-32;
  even = multiply_add(even, x * x, 0x1.b525fea155369p-24);
  even = multiply_add(even, x * x, 0x1.ffcbfbff57015p-17);
  even = multiply_add(even, x * x, 0x1.5d87fe78b2952p-10);
  even = multiply_add(even, x * x, 0x1.c6b08d704a0d8p-5);
  double odd = 0x1.e612ea2bfe161p-28;
  odd = multiply_add(odd, x * x, 0x1.62bfcd0be128fp-20);
  odd = multiply_add(odd, x * x, 0x1.4309130c5f404p-13);
  odd = multiply_add(odd, x * x, 0x1.3b2ab6fba0fd5p-7);
  odd = multiply_add(odd, x * x, 0x1.ebfbdff82c59dp-3);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.62e42fefa39efp-1);
}

// exp10(x) = 1 + x P(x), where P takes -0.1506 to 0.1506. The weighted error is 2^-57.7.
INLINE double exp10_polynomial(double x) {
  double even = 0x1.f848cb4c8c874p-13;
  even = multiply_add(even, x * x, 0x1.48996cec5afcbp-8);
  even = multiply_add(even, x * x, 0x1.16e4df1669c84p-4);
  even = multiply_add(even, x * x, 0x1.1429ffd21222fp-1);
  even = multiply_add(even, x * x, 0x1.0470591de2b77p+1);
  double odd = 0x1.2f6d2d9d8025bp-10;
  odd = multiply_add(odd, x * x, 0x1.4116653d19becp-6);
  odd = multiply_add(odd, x * x, 0x1.a7ed709d4ca43p-3);
  odd = multiply_add(odd, x * x, 0x1.2bd7609fd6371p+0);
  odd = multiply_add(odd, x * x, 0x1.53524c73cea7p+1);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.26bb1bbb55516p+1);
}

// expm1(x) = x + x^2 P(x), where P takes -0.3467 to 0.3467. The weighted error is 2^-55.5.
INLINE double expm1_polynomial(double x) {
  double even = 0x1.28a27d9ffb39p-22;
  even = multiply_add(even, x * x, 0x1.a019a6b6e1628p-16);
  even = multiply_add(even, x * x, 0x1.6c16c17f26feep-10);
  even = multiply_add(even, x * x, 0x1.555555555212ap-5);
  double odd = 0x1.ae9b33eb37c08p-26;
  odd = multiply_add(odd, x * x, 0x1.71de6a2b1ac61p-19);
  odd = multiply_add(odd, x * x, 0x1.a01a018258d26p-13);
  odd = multiply_add(odd, x * x, 0x1.11111111168ep-7);
  odd = multiply_add(odd, x * x, 0x1.5555555555543p-3);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.0000000000005p-1);
}

// log((1 + x) / (1 - x)) = 2 x + x^3 P(x^2), where P takes 0 to 0.02944. The weighted error is 2^-59.5.
INLINE double log_ratio_polynomial(double x) {
  double even = 0x1.2f02c3e1b4d2fp-3;
  even = multiply_add(even, x * x, 0x1.74663bf70c64ap-3);
  even = multiply_add(even, x * x, 0x1.24924941dc68bp-2);
  double odd = 0x1.39a201ae9a839p-3;
  odd = multiply_add(odd, x * x, 0x1.c71c5218d2e2bp-3);
  odd = multiply_add(odd, x * x, 0x1.999999997ff58p-2);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.5555555555592p-1);
}

// log2((1 + x) / (1 - x)) = 2 x / ln(2) + x^3 P(x^2), where P takes 0 to 0.02944. The weighted error is 2^-59.5.
INLINE double log2_ratio_polynomial(double x) {
  double even = 0x1.b527163374b34p-3;
  even = multiply_add(even, x * x, 0x1.0ca11d1fedb2fp-2);
  even = multiply_add(even, x * x, 0x1.a61762d1f086bp-2);
  double odd = 0x1.c479fb0b895cep-3;
  odd = multiply_add(odd, x * x, 0x1.484afcfd05447p-2);
  odd = multiply_add(odd, x * x, 0x1.2776c50ee7403p-1);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.ec709dc3a0455p-1);
}

// sin(x) = x + x^3 P(x^2), where P takes 0 to 2.5. The weighted error is 2^-60.7.
INLINE double sin_polynomial(double x) {
  double even = -0x1.ae3f032123fd7p-41;
  even = multiply_add(even, x * x, -0x1.ae645495c3987p-26);
  even = multiply_add(even, x * x, -0x1.a01a01a013e58p-13);
  double odd = 0x1.87b69457feda5p-49;
  odd = multiply_add(odd, x * x, 0x1.6123bc52e4646p-33);
  odd = multiply_add(odd, x * x, 0x1.71de3a52249f2p-19);
  odd = multiply_add(odd, x * x, 0x1.11111111110bdp-7);
  return multiply_add(multiply_add(even, x, odd), x, -0x1.5555555555555p-3);
}

// sinpi(x) = x P(x^2), where P takes 0 to 0.25. The weighted error is 2^-54.4.
INLINE double sinpi_polynomial(double x) {
  double even = 0x1.8281b13b95805p-21;
  even = multiply_add(even, x * x, 0x1.e8ecdb24c05d5p-12);
  even = multiply_add(even, x * x, 0x1.5078345019a8fp-4);
  even = multiply_add(even, x * x, 0x1.466bc677596d3p+1);
  double odd = -0x1.6e912665d608ap-16;
  odd = multiply_add(odd, x * x, -0x1.e30735273d92ep-8);
  odd = multiply_add(odd, x * x, -0x1.32d2cce5a834fp-1);
  odd = multiply_add(odd, x * x, -0x1.4abbce625be2ap+2);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.921fb54442d18p+1);
}

// tan(x) = x + x^3 P(x^2), where P takes 0 to 0.63. The weighted error is 2^-55.7.
INLINE double tan_polynomial(double x) {
  double even = -0x1.9d298a0fdc37ep-15;
  even = multiply_add(even, x * x, -0x1.28692bb03c0dap-15);
  even = multiply_add(even, x * x, 0x1.cbccdaa9a0171p-13);
  even = multiply_add(even, x * x, 0x1.7d49ec6d7a201p-10);
  even = multiply_add(even, x * x, 0x1.226e07f8cb46cp-7);
  even = multiply_add(even, x * x, 0x1.ba1ba1b2697c7p-5);
  double odd = 0x1.6f8f8a98a6355p-16;
  odd = multiply_add(odd, x * x, 0x1.996f749a0f724p-14);
  odd = multiply_add(odd, x * x, 0x1.2bbac5367a161p-13);
  odd = multiply_add(odd, x * x, 0x1.388bee1d9214ap-11);
  odd = multiply_add(odd, x * x, 0x1.d6daa6b193c9cp-9);
  odd = multiply_add(odd, x * x, 0x1.664f4a07b37b1p-6);
  odd = multiply_add(odd, x * x, 0x1.111111111ae4dp-3);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.55555555554c9p-2);
}

// asin(x) = x + x^3 P(x^2), where P takes 0 to 0.25. The weighted error is 2^-55.9.
INLINE double asin_polynomial(double x) {
  double even = -0x1.09cfd9eaba617p-6;
  even = multiply_add(even, x * x, 0x1.abd27e73b248ap-8);
  even = multiply_add(even, x * x, 0x1.c6fdcfbe9bb44p-7);
  even = multiply_add(even, x * x, 0x1.6e89f44b929e9p-6);
  even = multiply_add(even, x * x, 0x1.6db6db427b7e7p-5);
  double odd = 0x1.056c4de0d77cfp-5;
  odd = multiply_add(odd, x * x, 0x1.3ff288e6186ccp-6);
  odd = multiply_add(odd, x * x, 0x1.8ec29fc31bp-7);
  odd = multiply_add(odd, x * x, 0x1.1c6be0f3164ep-6);
  odd = multiply_add(odd, x * x, 0x1.f1c72c3889656p-6);
  odd = multiply_add(odd, x * x, 0x1.333333336e7fbp-4);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.555555555539p-3);
}

// atan(x) = x + x^3 P(x^2), where P takes 0 to 1. The weighted error is 2^-55.0.
INLINE double atan_polynomial(double x) {
  double even = -0x1.53c9fefa44146p-16;
  even = multiply_add(even, x * x, -0x1.31179a93403f9p-10);
  even = multiply_add(even, x * x, -0x1.2cebb3ef83803p-7);
  even = multiply_add(even, x * x, -0x1.a71ecf4ab1159p-6);
  even = multiply_add(even, x * x, -0x1.4f43621249d7ep-5);
  even = multiply_add(even, x * x, -0x1.ad32745dc70dcp-5);
  even = multiply_add(even, x * x, -0x1.11089b2ff1caep-4);
  even = multiply_add(even, x * x, -0x1.745d022a193eep-4);
  even = multiply_add(even, x * x, -0x1.2492491f9f7fep-3);
  double odd = 0x1.d39985df29304p-13;
  odd = multiply_add(odd, x * x, 0x1.f9537a1bcf0b6p-9);
  odd = multiply_add(odd, x * x, 0x1.16246496e6a9ep-6);
  odd = multiply_add(odd, x * x, 0x1.1712dddb552efp-5);
  odd = multiply_add(odd, x * x, 0x1.7ee32c49a2f2p-5);
  odd = multiply_add(odd, x * x, 0x1.e17804c348ef4p-5);
  odd = multiply_add(odd, x * x, 0x1.3b12b2a546e8bp-4);
  odd = multiply_add(odd, x * x, 0x1.c71c709da0493p-4);
  odd = multiply_add(odd, x * x, 0x1.9999999984023p-3);
  return multiply_add(multiply_add(even, x, odd), x, -0x1.555555555544bp-2);
}

// sinh(x) = x + x^3 P(x^2), where P takes 0 to 4. The weighted error is 2^-56.0.
INLINE double sinh_polynomial(double x) {
  double even = 0x1.ade27fb1d7047p-41;
  even = multiply_add(even, x * x, 0x1.ae644b9f58409p-26);
  even = multiply_add(even, x * x, 0x1.a01a019fc7a76p-13);
  double odd = 0x1.aa81b9ff6a5adp-49;
  odd = multiply_add(odd, x * x, 0x1.6126c820922edp-33);
  odd = multiply_add(odd, x * x, 0x1.71de3a71f6a3p-19);
  odd = multiply_add(odd, x * x, 0x1.1111111111831p-7);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.5555555555548p-3);
}

// erf(x) = -expm1(x P(x)), where P takes 0 to 6. The weighted error is 2^-52.1.
INLINE double erf_polynomial(double x) {
  double even = -0x1.0ad13b16de005p-41;
  even = multiply_add(even, x * x, 0x1.061ce04969f2ep-38);
  even = multiply_add(even, x * x, 0x1.0be5dffe8fceap-27);
  even = multiply_add(even, x * x, 0x1.3fb4289c3b2e1p-22);
  even = multiply_add(even, x * x, 0x1.7820b552be02cp-19);
  even = multiply_add(even, x * x, -0x1.3dd7806118ed4p-19);
  even = multiply_add(even, x * x, -0x1.0cea00c58082ep-14);
  even = multiply_add(even, x * x, 0x1.356b2e0c1cf6cp-11);
  even = multiply_add(even, x * x, 0x1.b6b7320f62daep-13);
  even = multiply_add(even, x * x, -0x1.a4f4e2a1665a4p-4);
  double odd = 0x1.24c7774a907ap-46;
  odd = multiply_add(odd, x * x, 0x1.4dff83547756cp-38);
  odd = multiply_add(odd, x * x, -0x1.4ed7ac4201776p-31);
  odd = multiply_add(odd, x * x, -0x1.f2b814c0fc6b6p-25);
  odd = multiply_add(odd, x * x, -0x1.26156741467d4p-20);
  odd = multiply_add(odd, x * x, -0x1.0d8422af0ee34p-18);
  odd = multiply_add(odd, x * x, 0x1.e6b3422b1265cp-16);
  odd = multiply_add(odd, x * x, -0x1.b4b163b95dde5p-16);
  odd = multiply_add(odd, x * x, -0x1.bca7153c55d3dp-10);
  odd = multiply_add(odd, x * x, 0x1.3966857885008p-6);
  odd = multiply_add(odd, x * x, -0x1.45f306dc9cb33p-1);
  return multiply_add(multiply_add(even, x, odd), x, -0x1.20dd750429b6cp+0);
}

// erfc(x) = exp(-x^2) P((x - 4) / (x + 4)) / (1 + 2 x), where P takes -1 to 0.75. The weighted error is 2^-54.1.
INLINE double erfc_polynomial(double x) {
  double even = -0x1.1ec54b3002b0dp-27;
  even = multiply_add(even, x * x, 0x1.e0be5931d7dd1p-25);
  even = multiply_add(even, x * x, 0x1.501b2df8d6041p-22);
  even = multiply_add(even, x * x, -0x1.78f227280b88p-17);
  even = multiply_add(even, x * x, 0x1.3be2dc33c76b4p-13);
  even = multiply_add(even, x * x, -0x1.8d4ac2d5148abp-11);
  even = multiply_add(even, x * x, -0x1.096238534b884p-6);
  even = multiply_add(even, x * x, -0x1.0fb06dff655a1p-4);
  even = multiply_add(even, x * x, -0x1.9ddb23c3dbeaap-4);
  even = multiply_add(even, x * x, 0x1.f7f5df66fb8c6p-7);
  double odd = -0x1.23fcb88733e09p-27;
  odd = multiply_add(odd, x * x, 0x1.b467ddf9e11bfp-24);
  odd = multiply_add(odd, x * x, -0x1.b83860865ea0fp-21);
  odd = multiply_add(odd, x * x, 0x1.7f1e2a6400eabp-18);
  odd = multiply_add(odd, x * x, -0x1.995dcd612de77p-16);
  odd = multiply_add(odd, x * x, -0x1.a1dec95c7c992p-13);
  odd = multiply_add(odd, x * x, 0x1.49c671b97a6c2p-8);
  odd = multiply_add(odd, x * x, 0x1.3079edfa430ep-5);
  odd = multiply_add(odd, x * x, 0x1.7fee004dee4b4p-4);
  odd = multiply_add(odd, x * x, 0x1.16ecefcfa6668p-4);
  odd = multiply_add(odd, x * x, -0x1.1df1ad154a2a4p-3);
  return multiply_add(multiply_add(even, x, odd), x, 0x1.3ba5916e9fd7fp+0);
}

#endif
