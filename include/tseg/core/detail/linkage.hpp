#pragma once

// A header declares each heavy function that is no template with TSEG_INLINE, and a file named *_impl.hpp
// defines it. With the headers alone, the header includes that file. With tseg::compiled, only the library
// does.
#ifdef TSEG_COMPILED
#include <tseg/compiled/abi.hpp>
#define TSEG_INLINE
#else
#define TSEG_INLINE inline
#endif
