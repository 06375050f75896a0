%% The tags of operands in a .beam file.
-define(TAG_U, 0).
-define(TAG_I, 1).
-define(TAG_A, 2).
-define(TAG_F, 5).
-define(TAG_Z, 7).
