// Votes and ballots across a sub-group. It has at most 64 lanes, so a ulong holds a bit for each.
#include "overloads.h"

HELPER uint4 as_ballot(ulong lanes) { return (uint4)((uint)lanes, (uint)(lanes >> 32), 0, 0); }
HELPER ulong all_lanes(void) { return ULONG_MAX >> (64 - weft_lane_count()); }
HELPER ulong lanes_of(uint4 ballot) { return ((ulong)ballot.y << 32 | ballot.x) & all_lanes(); }
HELPER ulong this_lane(void) { return 1ul << weft_lane_id(); }
HELPER ulong lanes_below(void) { return this_lane() - 1; }
HELPER ulong lanes_up_to_this(void) { return this_lane() | lanes_below(); }
HELPER uint count(ulong lanes) { return __builtin_elementwise_popcount(lanes); }
HELPER uint first(ulong lanes) { return __builtin_elementwise_ctzg(lanes, 64ul); }
HELPER uint first_active_lane(void) { return first(weft_lane_ballot(1)); }

BUILTIN int sub_group_any(int predicate) { return weft_lane_ballot(predicate) != 0; }
BUILTIN int sub_group_all(int predicate) { return !sub_group_any(!predicate); }
BUILTIN int sub_group_non_uniform_any(int predicate) { return sub_group_any(predicate); }
BUILTIN int sub_group_non_uniform_all(int predicate) { return sub_group_all(predicate); }
BUILTIN int sub_group_elect(void) { return weft_lane_id() == first_active_lane(); }

#define DEFINE_FROM_FIRST_LANE(T)                                                                                      \
  BUILTIN T sub_group_broadcast_first(T x) { return weft_lane_broadcast(x, first_active_lane()); }                     \
  BUILTIN int sub_group_non_uniform_all_equal(T x) { return sub_group_all(x == sub_group_broadcast_first(x)); }
FOR_TYPES(DEFINE_FROM_FIRST_LANE)

BUILTIN uint4 sub_group_ballot(int predicate) { return as_ballot(weft_lane_ballot(predicate)); }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane) { return lanes_of(ballot) >> lane & 1; }
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return sub_group_ballot_bit_extract(ballot, weft_lane_id()); }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return count(lanes_of(ballot)); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) { return count(lanes_of(ballot) & lanes_up_to_this()); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) { return count(lanes_of(ballot) & lanes_below()); }
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return first(lanes_of(ballot)); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return 63 - __builtin_elementwise_clzg(lanes_of(ballot), 64ul); }

BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(this_lane()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(lanes_below()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(lanes_up_to_this()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return as_ballot(all_lanes() & ~lanes_below()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return as_ballot(all_lanes() & ~lanes_up_to_this()); }
