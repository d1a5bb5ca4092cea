#include "front/database.h"

#include "base/paths.h"
#include "front/cursor.h"

#include <clang-c/CXCompilationDatabase.h>

static BuildCommand read_entry(CXCompileCommand entry) {
    BuildCommand command = {.folder = take_string(clang_CompileCommand_getDirectory(entry))};
    command.file = path_in(command.folder, take_string(clang_CompileCommand_getFilename(entry)));
    for (unsigned i = 1; i < clang_CompileCommand_getNumArgs(entry); i++)
        PUSH(command.words, take_string(clang_CompileCommand_getArg(entry, i)));
    return command;
}

/* All of them, since for one file that is not listed libclang would guess the flags from another's. */
BuildCommandList read_build_commands(const char *folder) {
    BuildCommandList commands = {0};
    CXCompilationDatabase database = clang_CompilationDatabase_fromDirectory(folder, NULL);
    CXCompileCommands entries = clang_CompilationDatabase_getAllCompileCommands(database);
    for (unsigned i = 0; i < clang_CompileCommands_getSize(entries); i++)
        PUSH(commands, read_entry(clang_CompileCommands_getCommand(entries, i)));
    clang_CompileCommands_dispose(entries);
    clang_CompilationDatabase_dispose(database);
    return commands;
}
