// RUN: each-width run-kernels %s 61/30
#include "../expect.h"

global int program_variable;

#define CHECK_SPACES                                                                                                   \
  {                                                                                                                    \
    int own = 0;                                                                                                       \
    const int choice = counting[id] % 4;                                                                               \
    int *p = choice == 0   ? &own                                                                                      \
             : choice == 1 ? (int *)shared + LOCAL_ID                                                                  \
             : choice == 2 ? (int *)output + id                                                                        \
                           : &program_variable;                                                                        \
    EXPECT_TRUE(to_private(p) == (choice == 0 ? &own : NULL));                                                         \
    EXPECT_TRUE(to_local(p) == (choice == 1 ? shared + LOCAL_ID : NULL));                                              \
    EXPECT_TRUE((int *)to_global(p) == (choice >= 2 ? p : NULL));                                                      \
    EXPECT_TRUE(choice == 0 || get_fence(p) == (choice == 1 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE));            \
  }

TEST(with_local_argument)
CHECK_SPACES

TEST(with_local_variable, local int variable[30]; shared = variable) CHECK_SPACES
