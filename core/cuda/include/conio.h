// Programs from Windows wait for a key as they end. There is no keyboard here, so they do not wait.
#pragma once

__GRIDFOLD_HOST int getch() { return getchar(); }
__GRIDFOLD_HOST int _getch() { return getchar(); }
__GRIDFOLD_HOST int kbhit() { return 1; }
__GRIDFOLD_HOST int _kbhit() { return 1; }
