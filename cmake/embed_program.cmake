# Writes the file PROGRAM into OUTPUT as `embedded_isolated`. Run with `cmake -P`.
file(READ "${PROGRAM}" bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include \"base/isolate.h\"\n\nstatic const unsigned char bytes[] = {${bytes}};\n"
                       "const IsolatedProgram embedded_isolated = {bytes, sizeof bytes};\n")
