// Looks up each block's colour, and draws the gaps between blocks and the threads within them procedurally, so
// that neither costs any geometry. Each detail fades in as it grows large enough to be seen.
uniform sampler2D colours;
uniform int count;
// The blocks across and down one instance, and the share of its cell that each covers.
uniform vec2 span;
uniform float cover;
// The threads across and down one block, and how many it has.
uniform vec3 inner;
uniform float gapStrength;
uniform float threadStrength;
uniform vec3 paper;

in vec2 place;
flat in float light;
flat in int instance;

const float WARP = 32.0;

// 1 within the middle `share` of the unit square, 0 outside it, and smooth over a pixel.
float within(vec2 at, float share, vec2 pixel) {
  vec2 inside = clamp((0.5 * share - abs(at - 0.5)) / pixel + 0.5, 0.0, 1.0);
  return inside.x * inside.y;
}

void main() {
  vec2 at = clamp(place, 0.0, 0.999999) * span;
  vec2 pixel = fwidth(place * span) + 1e-6;
  ivec2 cell = ivec2(at);
  int id = (instance * int(span.y) + cell.y) * int(span.x) + cell.x;
  vec3 colour = texelFetch(colours, ivec2(id & (TEXTURE_WIDTH - 1), id >> TEXTURE_SHIFT), 0).rgb * light;

  if (threadStrength > 0.0 && light == 1.0) {
    vec2 own = ((fract(at) - 0.5) / cover + 0.5) * inner.xy;
    float thread = floor(own.y) * inner.x + floor(own.x);
    float lit = thread < inner.z ? within(fract(own), 0.84, pixel * inner.xy / cover) : 0.0;
    float oddWarp = mod(floor(thread / WARP), 2.0);
    colour *= 1.0 + threadStrength * (0.05 - 0.2 * (1.0 - lit) - 0.07 * oddWarp);
  }
  if (gapStrength > 0.0) colour = mix(colour, paper, gapStrength * (1.0 - within(fract(at), cover, pixel)));
  gl_FragColor = vec4(id < count ? colour : paper, 1.0);
}
