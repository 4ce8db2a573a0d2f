#pragma once

// Empty, so that no header can bring the host's meaning of the language's macros into the text of kernels.
