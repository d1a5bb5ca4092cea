/* Forgets what one width's header has defined for the shared ones. */
#undef KILN_V_LANES
#undef KILN_V_TARGET
#undef KILN_V_EACH_LOW
#undef KILN_V_EACH_HIGH
#undef KILN_V_SQRT_F32
#undef KILN_V_SQRT_F64
#undef KILN_V_ROUND_F32
#undef KILN_V_ROUND_F64
