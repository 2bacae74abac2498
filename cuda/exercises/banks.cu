// Exercise: Banks
// Task: Spread a tile's column over all 32 banks.
// Avoid: bank-conflicts

const int WIDTH = 64, TILE = 32, ROWS = 8;

// Transposes a matrix through tiles, so that both its reads and its writes are adjacent.
__global__ void transpose(const int *in, int *out) {
  __shared__ int tile[TILE][TILE];
  int x = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int y = threadIdx.y; y < TILE; y += ROWS)
    tile[y][x] = in[(top + y) * WIDTH + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < TILE; y += ROWS)
    out[(left + y) * WIDTH + top + x] = tile[x][y];
}

void solve(const int *in, int *out) {
  transpose<<<dim3(WIDTH / TILE, WIDTH / TILE), dim3(TILE, ROWS)>>>(in, out);
}

// The same on the CPU. solve must give its results, on this data:
// gridfold: --against expected --buffer in=64x64:iota --buffer out=64x64
void expected(const int *in, int *out) {
  for (int i = 0; i < WIDTH * WIDTH; i++) out[i] = in[i % WIDTH * WIDTH + i / WIDTH];
}

// Hint: Words that are 32 apart share a bank.
// Hint: Make each row of the tile one word longer than it need be.
