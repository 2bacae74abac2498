#!/bin/sh
# Starts the packaged app on Linux. Chromium aborts before any script runs where its sandbox cannot work:
# as root, and with neither user namespaces nor a setuid helper.
here=$(dirname "$(readlink -f "$0")")
helper=$here/chrome-sandbox
[ -n "$GRIDFOLD_LOG" ] || set -- --log-level=3 "$@"
if [ "$(id -u)" = 0 ]; then
  set -- --no-sandbox "$@"
elif [ -z "$(find "$helper" -user 0 -perm -4000)" ] && command -v unshare >/dev/null && ! unshare -Ur true 2>/dev/null; then
  echo "gridfold: this system allows no user namespaces, so Chromium's sandbox is off." \
    "To turn it on: sudo chown root \"$helper\" && sudo chmod 4755 \"$helper\"" >&2
  set -- --no-sandbox "$@"
fi
exec "$here/gridfold-bin" "$@"
