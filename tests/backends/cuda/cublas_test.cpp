#include <cublas_v2.h>

#include <ferry/native.hpp>

#include "support/gate.hpp"

namespace ferry::test {
namespace {

TEST_CASE("cuBLAS works on a Ferry buffer and stream") {
  REQUIRE_OK(useDefaultBackendDevice());
  const UniqueStream stream = take(UniqueStream::create());
  const auto values = upload(std::vector(100, 0.0F));
  cublasHandle_t blas = nullptr;
  REQUIRE(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasSetStream(blas, stream->get()) == CUBLAS_STATUS_SUCCESS);
  const float factor = 3;
  delay(stream);
  REQUIRE_OK(fillAsync(values, 2, stream));
  CHECK(cublasSscal(blas, 100, &factor, values->get(), 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(download(values) == std::vector(100, 6.0F));
  cublasDestroy(blas);
}

}  // namespace
}  // namespace ferry::test
