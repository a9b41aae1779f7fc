// Loads the parts that need libraries which may be absent, such as CUDA's.
#pragma once

namespace furl::detail {

/// The address of `symbol` in `file`, which lies beside the library that holds `own_address`.
/// The module stays loaded for good. Throws an Error with the loader's reason.
void* load_beside(const void* own_address, const char* file, const char* symbol);

}  // namespace furl::detail
