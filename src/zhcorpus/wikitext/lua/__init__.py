"""We run no Lua. These Python functions stand in for the small modules that plain templates lean on."""
