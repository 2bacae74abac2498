// An instance is one box, or one flat sheet that holds a whole layer of blocks.
uniform vec2 sideLight;

// The vertex's place on the unit cube, and the instance that it belongs to.
in vec3 corner;
in float owner;

out vec2 place;
flat out float light;
flat out int instance;

void main() {
  place = corner.xz;
  light = normal.y > 0.5 ? 1.0 : abs(normal.x) > 0.5 ? sideLight.x : sideLight.y;
  instance = int(owner);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
