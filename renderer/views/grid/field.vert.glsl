// An instance is one box, or one flat sheet that holds a whole layer of blocks.
uniform vec2 sideLight;

out vec2 place;
flat out float light;
flat out int instance;

void main() {
  place = position.xz;
  light = normal.y > 0.5 ? 1.0 : abs(normal.x) > 0.5 ? sideLight.x : sideLight.y;
  instance = gl_InstanceID;
  gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.0);
}
