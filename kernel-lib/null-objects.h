
// This follows opencl-c-base.h in every program. Clang crashes on, or emits invalid code for, its own null objects.
#ifdef __opencl_c_device_enqueue
__attribute__((overloadable)) queue_t __weft_null_queue(void);
__attribute__((overloadable)) clk_event_t __weft_null_event(void);
#undef CLK_NULL_QUEUE
#undef CLK_NULL_EVENT
#define CLK_NULL_QUEUE __weft_null_queue()
#define CLK_NULL_EVENT __weft_null_event()
#endif

#ifdef __opencl_c_pipes
__attribute__((overloadable)) reserve_id_t __weft_null_reservation(void);
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __weft_null_reservation()
#endif
