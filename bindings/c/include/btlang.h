// btlang for C: behavior trees and fuzzy rule tables. This file is generated from the library's source.
//
// The contract:
// - A function that fails gives null, false, -1 or BTL_ERROR, and btl_last_error says why.
// - A handle may be null or of the wrong kind, which is an error. It must not have been freed.
//   Free every handle and result with btl_free, unless its comment says otherwise.
// - Strings are UTF-8 and end with a zero, unless they come with a size. A btl_value holds what its type says.
//   The library copies whatever it keeps, but for `data`, payloads, members' contexts and objects.
// - Your functions return: no exception and no longjmp leaves one. They may call the library, but not to change or free
//   the loader, host or behavior of the call that is under way.
// - Programs, behaviors and tables serve any threads at once, and so do loaders and hosts while nobody changes them.
//   Anything else is for one thread at a time, and a crowd counts as one with its members.
//   Your functions are called on the thread that calls the library, or on the pool of btl_crowd_tick_parallel.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BTL_MOST_PARAMETERS 32

// For `btl_set`: the action's state, if that is an object.
#define BTL_STATE 32

// One character's or robot's state: its clock, variables, events and running nodes.
typedef struct btl_agent btl_agent;

// One entry tree, linked to a host. It never changes, and serves any number of agents on any threads.
typedef struct btl_behavior btl_behavior;

// Agents of one behavior. A tick runs those that take the same branch together, and passes over those that sleep.
//
// Its leaves should change only their own agent's context: different agents' are called interleaved, in no fixed order.
typedef struct btl_crowd btl_crowd;

// The leaves and events that your program offers to trees.
typedef struct btl_host btl_host;

// Modules, settings and a source of files, for `btl_load` and `btl_parse`.
typedef struct btl_loader btl_loader;

// A checked `.bt` file with its imports. It never changes.
typedef struct btl_program btl_program;

// Takes the bytes that one of your functions gives, with `btl_write`.
typedef struct btl_sink btl_sink;

// One of a program's rule tables. It never changes, and serves any threads.
typedef struct btl_table btl_table;

// Watches files for changes, for hot reload.
typedef struct btl_watcher btl_watcher;

// One of the constants that end with `_TYPE`, or what a `btl_define_` function has given.
typedef uint32_t btl_type;

// The member that counts is the one for the value's type.
typedef union btl_content {
  // 0 or 1.
  int64_t boolean;
  int64_t integer;
  double real;
  int64_t nanoseconds;
  // UTF-8. In what the library gives, a zero follows it.
  const char *string;
  // Its place among the members that the enum was defined with.
  int64_t member;
  // Of a struct, or null for `none`. What the library gives is aligned to 8 bytes.
  const void *bytes;
  // Null for `none`.
  void *object;
} btl_content;

// A value of any `.bt` type but a list. It owns nothing. `btl_bool`, `btl_int` and the like make one.
typedef struct btl_value {
  btl_type type;
  // Of a string, in bytes. Leave it 0 in any other value that you make.
  uint32_t size;
  union btl_content as;
} btl_value;

// One of the next three, or `BTL_ERROR`.
typedef int32_t btl_sent;

typedef int32_t btl_status;

typedef int32_t btl_error_code;

// A stretch of a file. Lines and columns count from 1.
typedef struct btl_location {
  const char *file;
  size_t line;
  size_t column;
  size_t end_line;
  size_t end_column;
} btl_location;

typedef struct btl_diagnostic {
  // As the manual lists it, such as `unknown-name`.
  const char *code;
  // Otherwise it is a warning.
  bool is_error;
  const char *message;
  // It may be empty.
  const char *help;
  struct btl_location location;
  // All of it, for people to read.
  const char *text;
} btl_diagnostic;

typedef struct btl_strings {
  const char *const *items;
  size_t count;
} btl_strings;

typedef struct btl_diagnostics {
  const struct btl_diagnostic *items;
  size_t count;
  // What the load has read or looked for, which is what to watch.
  struct btl_strings files;
} btl_diagnostics;

// Frees what you have given the library to keep. It may be null.
typedef void (*btl_free_data)(void *data);

typedef struct btl_error {
  btl_error_code code;
  // For people to read. It includes the diagnostics.
  const char *message;
  struct btl_diagnostics diagnostics;
  // These two were given to `btl_break`. The second tells whose the payload is: do not call it.
  void *payload;
  btl_free_data free_payload;
} btl_error;

typedef uint32_t btl_passing;

typedef struct btl_parameter {
  btl_type type;
  btl_passing passing;
} btl_parameter;

// One call of a leaf. It and all that it points to last until the leaf returns.
typedef struct btl_call {
  // The leaf's.
  void *data;
  // The agent's.
  void *context;
  // What a crowd shares, or what a tick was given as that.
  const void *world;
  // One for each parameter.
  const struct btl_value *arguments;
  // An action's. A number or a struct is zeros at the start, is aligned to 8 bytes, and is written in place.
  // An object is null until `btl_set` has given one.
  void *state;
  // The library's own.
  void *_links;
  // The library's own.
  uint16_t _place;
  // The library's own.
  bool _has_broken;
  // The library's own.
  bool _is_used;
  // Whether this call starts an action, rather than resumes or halts it.
  bool is_starting;
} btl_call;

// One agent's part in an `action_loop`.
typedef struct btl_action_row {
  void *context;
  void *state;
  btl_status answer;
  bool is_starting;
} btl_action_row;

// One leaf or event. Begin with zeros, and set one of `action`, `batch_action`, `input`, `batch_input`, `list` and `is_event`.
typedef struct btl_leaf {
  // Its name, perhaps with its parameters' names and defaults: `walk_to(place, speed = 1)`, or `heard(at) keep 4 for 3s`.
  const char *heading;
  // Its comment in the declarations, or null.
  const char *doc;
  // Up to the first of `BTL_NO_TYPE`.
  struct btl_parameter parameters[BTL_MOST_PARAMETERS];
  // Of an input, or of a list's elements.
  btl_type result;
  // What an action keeps while it runs, if anything: a number, a struct or an object.
  btl_type state;
  btl_status (*action)(struct btl_call *call);
  // Answers for many agents at once. The answers begin as `BTL_FAILURE`.
  void (*batch_action)(struct btl_call *calls, size_t count, btl_status *answers);
  // Called when either kind of action has answered running, and will not be resumed. Of the arguments, only those that are `out` count.
  void (*halt)(struct btl_call *call);
  // It changes nothing, and may be called any number of times in a tick.
  struct btl_value (*input)(struct btl_call *call);
  // Answers for many agents at once. The results begin as no value.
  void (*batch_input)(struct btl_call *calls, size_t count, struct btl_value *results);
  // Gives the length, and writes the element if `index` is below that. It is called for each element that a tree reads.
  size_t (*list)(struct btl_call *call, size_t index, struct btl_value *element);
  bool is_event;
  // Beside `action`, for speed: it does the same for each row, and writes its answer. A crowd may call it instead where
  // the arguments are constants. The rows share the call, so it writes `BTL_FAILURE` itself for one that breaks.
  void (*action_loop)(struct btl_call *call, struct btl_action_row *rows, size_t count);
  // The same beside an `input` of `BTL_BOOL_TYPE`, `BTL_INT_TYPE`, `BTL_FLOAT_TYPE` or `BTL_F32_TYPE`. Its results are not checked.
  // It writes false for each that has no value, or breaks.
  void (*input_loop)(struct btl_call *call,
                     void *const *contexts,
                     size_t count,
                     union btl_content *results,
                     bool *have_values);
  // For its calls. It is freed with the last host, behavior or agent that has the leaf, or at once after an error.
  void *data;
  btl_free_data free_data;
} btl_leaf;

// Bytes or text, with a zero after them that `size` does not count.
typedef struct btl_bytes {
  const char *data;
  size_t size;
} btl_bytes;

// Writes a file's bytes and answers `BTL_SUCCESS`, or answers `BTL_FAILURE` if there is no such file.
// If it cannot be read, it writes the reason and answers `BTL_ERROR`.
typedef btl_status (*btl_reader)(void *data, const char *path, struct btl_sink *sink);

// One that was running when its agent was saved, and is not resumed. Do what its halt hook would.
typedef struct btl_dropped_action {
  const char *name;
  // The bytes of its state, and then zeros. An object has none.
  struct btl_bytes state;
} btl_dropped_action;

// A call that a cleanup would have made. Make it after seeing to the dropped actions.
typedef struct btl_cleanup_action {
  const char *name;
  // As `.bt` writes it, with `?` for an argument that is not known.
  const char *text;
} btl_cleanup_action;

typedef struct btl_report {
  // How many nodes were halted. With 0, all that was running goes on.
  size_t restarted;
  // How many slow cleanups did not get their time.
  size_t hurried_cleanups;
  struct btl_strings dropped_variables;
  struct btl_strings dropped_locals;
  struct btl_strings dropped_cooldowns;
  struct btl_strings dropped_memories;
  struct btl_strings dropped_events;
  // This and the rest come only of a restore, which has no old program to halt under.
  const struct btl_dropped_action *dropped_actions;
  size_t dropped_action_count;
  const struct btl_cleanup_action *cleanup_actions;
  size_t cleanup_action_count;
  // Variables that those cleanups would have written from what a restore cannot know.
  struct btl_strings skipped_assignments;
  // How many cleanups were carried only in part.
  size_t lost_cleanups;
} btl_report;

typedef struct btl_node {
  // Such as `sequence` or `action`.
  const char *kind;
  // Of an action or a tree. This and the label may be empty.
  const char *name;
  const char *label;
  // Its first line.
  const char *text;
  struct btl_location location;
  bool is_stopping;
  bool is_held_back;
} btl_node;

// From the entry down to something that runs.
typedef struct btl_path {
  const struct btl_node *nodes;
  size_t count;
} btl_path;

typedef struct btl_paths {
  const struct btl_path *items;
  size_t count;
} btl_paths;

// Plain bytes with no padding and no pointers, which agents hold, compare and save as they are.
typedef struct btl_struct_type {
  const char *name;
  // At most 32 for a `type` of a tree. An action's state can be larger.
  size_t size;
  // If it is made of numbers of one type, that. Traces then show them, and a save of other numbers is not misread.
  btl_type number;
  // The names of those numbers, if you like.
  const char *const *fields;
  size_t field_count;
  // Writes what traces call a value, and says whether it has. It may be null.
  bool (*show)(void *data, const void *value, struct btl_sink *sink);
  void *data;
} btl_struct_type;

// What the library can do with objects of one type. Each function is given `data` first, and any may be null.
typedef struct btl_object_type {
  const char *name;
  // Takes a reference, and gives the pointer under which the library keeps it: usually the same. Without this
  // and `release`, an object must outlive every agent that may hold it.
  void *(*retain)(void *data, void *object);
  // Gives up a reference from `retain`, `restore` or `copy`.
  void (*release)(void *data, void *object);
  // The address by which a tree's `==` knows it, if that is not its pointer.
  const void *(*identify)(void *data, void *object);
  // Writes its bytes for a save, and says whether it has. What holds an object that is not saved is reported as dropped.
  bool (*save)(void *data, void *object, struct btl_sink *sink);
  // A new reference to the object that had those bytes, or null. They may be old, damaged or forged.
  void *(*restore)(void *data, const void *bytes, size_t size);
  // Writes what traces call it, and says whether it has.
  bool (*show)(void *data, void *object, struct btl_sink *sink);
  // A new reference to a copy, or null. `btl_clone` and `btl_roll_back` ask for one of an action's state, and otherwise share that.
  void *(*copy)(void *data, void *object);
  void *data;
} btl_object_type;

#define BTL_QUEUED 0

// The queue was full, and its oldest event made room.
#define BTL_DROPPED_OLDEST 1

// The entry tree never takes or tests that event.
#define BTL_IGNORED 2

// For `btl_member_answer`: it has had no tick since it was added, stopped or halted.
#define BTL_NO_ANSWER 3

// A handle is null or of another kind, or an argument is not what the function takes.
#define BTL_MISUSE 1

// A program has mistakes, or does not match the host. The error has diagnostics.
#define BTL_MISTAKES 2

// A leaf has called `btl_break`, or has given what its type has no place for. The call ran to its end.
#define BTL_LEAF_BROKE 3

// The agent or its crowd is in the middle of another call, as it is while its leaves run.
#define BTL_BUSY 4

// The bytes are no save that this behavior can restore.
#define BTL_BAD_SAVE 5

// The system has refused something, such as a file.
#define BTL_SYSTEM 6

// A fault in this library. Free the agent or crowd that the call was given.
#define BTL_INTERNAL 7

// The leaf is never called with `none`, or with an integer that does not fit. An action fails instead, and an input has no value.
#define BTL_REQUIRED 0

// A struct or an object may be `none`. Any other is declared with `= none`, and has `BTL_NO_TYPE` if it is left out.
#define BTL_OPTIONAL 1

// The argument is a variable's value, and `btl_set` writes that.
#define BTL_OUT 2

// The call has failed: see `btl_last_error`.
#define BTL_ERROR -1

#define BTL_FAILURE 0

#define BTL_SUCCESS 1

#define BTL_RUNNING 2

// Of no value: an input's that has none, or an optional argument that is left out.
#define BTL_NO_TYPE 0

#define BTL_BOOL_TYPE 1

#define BTL_INT_TYPE 2

#define BTL_FLOAT_TYPE 3

#define BTL_DURATION_TYPE 4

#define BTL_STRING_TYPE 5

// A `float` that the host holds in 32 bits, so that its `0.7f` equals a tree's `0.7`. It crosses as `BTL_FLOAT_TYPE` does.
#define BTL_F32_TYPE 6

// This and the next are an `int` that must fit a narrower integer. They cross as `BTL_INT_TYPE` does.
#define BTL_I8_TYPE 7

#define BTL_I16_TYPE 8

#define BTL_I32_TYPE 9

#define BTL_U8_TYPE 10

#define BTL_U16_TYPE 11

#define BTL_U32_TYPE 12

#define BTL_U64_TYPE 13

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads a top-level `var` of type `bool`, `int`, `float` or `duration`, or of an enum. It allocates nothing after the first time.
bool btl_get_variable(const struct btl_agent *agent,
                      const char *name,
                      btl_type type,
                      struct btl_value *value);

// Reads a top-level `var` of any type. What the value points to lasts until you free it.
const struct btl_value *btl_copy_variable(const struct btl_agent *agent, const char *name, btl_type type);

// Writes a top-level `var`. A value of `BTL_F32_TYPE` is stored as the number that it prints as.
bool btl_set_variable(struct btl_agent *agent, const char *name, struct btl_value value);

// Puts an event into the agent's queue, with every one of its values. It allocates nothing after the first time, but for strings and objects.
btl_sent btl_send(struct btl_agent *agent,
                  const char *name,
                  const struct btl_value *values,
                  size_t count);

// A new agent. Its random choices depend on `seed` alone, so give each its own.
struct btl_agent *btl_spawn(const struct btl_behavior *behavior, uint64_t seed);

// A complete snapshot, which shares the agent's objects. It is in no crowd, and records no trace.
struct btl_agent *btl_clone(const struct btl_agent *agent);

// Makes an agent what a snapshot of the same behavior is. It halts nothing, so roll your world back too.
bool btl_roll_back(struct btl_agent *agent, const struct btl_agent *snapshot);

// Its clock, in nanoseconds: the sum of its time steps. After an error, -1.
int64_t btl_now(const struct btl_agent *agent);

// `BTL_SUCCESS` if its last tick or stop answered running and it has not been halted since, and otherwise `BTL_FAILURE`.
btl_status btl_is_running(const struct btl_agent *agent);

// If its ticks can only wait, the time on its clock at which that ends: `INT64_MAX` if only an event can end it.
// It is 0 if the agent is awake, and -1 after an error.
int64_t btl_asleep_until(const struct btl_agent *agent);

// Compiles the tree named `entry`. The error has a diagnostic for each leaf that the host lacks or types differently.
struct btl_behavior *btl_link(const struct btl_host *host,
                              const struct btl_program *program,
                              const char *entry);

struct btl_crowd *btl_crowd_new(const struct btl_behavior *behavior);

// Makes an agent of the crowd's behavior a member, until it leaves or is freed. Its leaves get `context`.
//
// Its handle serves as before, but for `btl_tick`, `btl_stop` and `btl_reload`. For a member, this changes only its context.
bool btl_crowd_add(struct btl_crowd *crowd,
                   struct btl_agent *agent,
                   void *context);

// Takes a member out of its crowd as it is, with whatever it is running. Freeing the crowd does so for all.
bool btl_member_leave(struct btl_agent *agent);

// Adds `step` nanoseconds to every member's clock, and ticks each once.
bool btl_crowd_tick(struct btl_crowd *crowd, const void *world, int64_t step);

// The same on a pool with a thread for each core, unless a member records a trace.
bool btl_crowd_tick_parallel(struct btl_crowd *crowd, const void *world, int64_t step);

// How many members it has, or -1 after an error.
int64_t btl_crowd_size(const struct btl_crowd *crowd);

// How many of them the next tick passes over, unless their time comes with it.
int64_t btl_crowd_sleepers(const struct btl_crowd *crowd);

// From now on, the crowd's ticks do for this member what `btl_stop` does.
bool btl_member_stop(struct btl_agent *agent);

// Lets a member that you have stopped be ticked again.
bool btl_member_start(struct btl_agent *agent);

// `BTL_RUNNING` if the member is, and otherwise how its last tick ended.
btl_status btl_member_answer(const struct btl_agent *agent);

// Why the last call that failed on this thread did so, or null. It lasts until another fails, or until `btl_clear_error`.
const struct btl_error *btl_last_error(void);

// Forgets this thread's last error, and frees its payload.
void btl_clear_error(void);

// Frees any handle or result, in any order: each keeps what it needs of the others. Null is left alone.
//
// An agent that is freed is not halted. If a leaf frees one that is being ticked, that happens when the tick ends,
// and its leaves may be called with its context until then.
bool btl_free(const void *handle);

struct btl_host *btl_host_new(void);

// Registers a leaf or an event. A name that is registered twice is an error when linking.
bool btl_host_add(struct btl_host *host, const struct btl_leaf *leaf);

// Its leaves, events and types, as `.bt`. Serve that with `btl_loader_module`, and write it to a file for `btc check`.
const struct btl_bytes *btl_host_declarations(const struct btl_host *host);

// Writes an action's `out` parameter, by its place from 0. The value is copied at once, and is written when the leaf returns.
//
// If it cannot be, the action is halted should it answer running, and fails. After an error in the next two functions, the leaf has broken.
bool btl_set(struct btl_call *call,
             size_t parameter,
             struct btl_value value);

// A copy that outlasts the leaf's return. A result needs one if it points to a string, a struct or an object that does not.
struct btl_value btl_keep(struct btl_call *call,
                          struct btl_value value);

// Memory that outlasts the leaf's return, and is then reused. It is aligned to 16 bytes.
void *btl_allocate(struct btl_call *call, size_t size);

// Says that the leaf has broken, as by an exception. Whatever it returns, an action fails and an input has no value.
//
// The tick goes on to its end and then gives `BTL_ERROR`, with the first such message and payload. The agent stays usable.
bool btl_break(struct btl_call *call,
               const char *message,
               void *payload,
               btl_free_data free_payload);

// One that reads any `.bt` file that the process can.
struct btl_loader *btl_loader_new(void);

// Serves `source` to any file that says `import name`. It usually comes from `btl_host_declarations`.
bool btl_loader_module(struct btl_loader *loader, const char *name, const char *source);

// Gives a `setting` this value, which is written as in a `.bt` file: `12.5`, `15s` or `"Ely"`.
bool btl_loader_set(struct btl_loader *loader, const char *name, const char *value);

// Says that a file was renamed, so that saves and reloads take the one for the other.
bool btl_loader_renamed(struct btl_loader *loader, const char *from, const char *to);

// Takes files from one folder alone, which `..`, absolute paths and symbolic links cannot leave.
bool btl_loader_folder(struct btl_loader *loader, const char *folder);

// Takes files from your function alone, as from an asset pack. Its paths have `/` between their parts.
bool btl_loader_reader(struct btl_loader *loader, btl_reader read, void *data, btl_free_data free_data);

// Saves an agent between ticks. The bytes open in later processes, edits and releases, and in any language.
const struct btl_bytes *btl_save(const struct btl_agent *agent);

// Makes a new agent from a save. The program may have been edited since.
//
// Unless `report` is null, it is given what could not be carried over and what is left for you to do. Free that.
struct btl_agent *btl_restore(const struct btl_behavior *behavior,
                              const void *save,
                              size_t size,
                              const struct btl_report **report);

// Moves an agent to an edited behavior. What cannot go on is halted under the old one, with `context` and `world`.
//
// If a leaf breaks in that, this gives null, but the agent has been moved.
const struct btl_report *btl_reload(struct btl_agent *agent,
                                    const struct btl_behavior *edited,
                                    void *context,
                                    const void *world);

// The same for a crowd and all its members. The report adds up their counts, and has each name once.
const struct btl_report *btl_crowd_reload(struct btl_crowd *crowd,
                                          const struct btl_behavior *edited,
                                          const void *world);

// Reads and checks a file. The loader may be null.
struct btl_program *btl_load(const struct btl_loader *loader, const char *path);

// Checks a text. The loader may be null, and the text can then import no file.
struct btl_program *btl_parse(const struct btl_loader *loader, const char *source);

// Its warnings and its files. They are part of the program: do not free them.
const struct btl_diagnostics *btl_program_warnings(const struct btl_program *program);

// Runs the file's `test` blocks, and says how many there were. If any fails it gives -1, and the error has diagnostics.
int64_t btl_program_run_tests(const struct btl_program *program);

// Reads one argument of one of the report's cleanup actions, each counted from 0. The value lasts as long as the report.
//
// It answers `BTL_FAILURE` if the argument is not known, or is not of that type.
btl_status btl_cleanup_argument(const struct btl_report *report,
                                size_t action,
                                size_t argument,
                                btl_type type,
                                struct btl_value *value);

// Adds a copy of these bytes to the sink.
bool btl_write(struct btl_sink *sink, const void *data, size_t size);

// The table of that name, which must have these types. Of several results, pick one as in `drive.brake`.
struct btl_table *btl_table_new(const struct btl_program *program,
                                const char *name,
                                const btl_type *parameters,
                                size_t count,
                                btl_type result);

// `BTL_FAILURE` only if it has a value for all arguments, NaN included.
btl_status btl_table_may_lack_value(const struct btl_table *table);

// Writes a result for each of so many rows, whose arguments lie one row after another. No value has `BTL_NO_TYPE`.
//
// It allocates nothing, and takes many rows at a time on vector lanes where it can.
bool btl_table_evaluate(const struct btl_table *table,
                        const struct btl_value *arguments,
                        size_t rows,
                        struct btl_value *results);

// Adds `step` nanoseconds to the agent's clock, and ticks its tree once. Its leaves get `context` and `world`, which may be null.
//
// After success or failure, the next tick starts the tree afresh.
btl_status btl_tick(struct btl_agent *agent,
                    void *context,
                    const void *world,
                    int64_t step);

// Halts what the agent runs, and gives its slow cleanups their time. Call it in place of `btl_tick` until it answers success.
btl_status btl_stop(struct btl_agent *agent,
                    void *context,
                    const void *world,
                    int64_t step);

// Halts what the agent runs, at once. Do so before you free it, so that each running action gets its ending.
bool btl_halt(struct btl_agent *agent, void *context, const void *world);

// Halts the agent, and then makes it as it was when spawned.
bool btl_reset(struct btl_agent *agent, void *context, const void *world);

// From now on, writes the agent's ticks, stops, halts and reloads to a trace file for `btc view`, which it replaces.
//
// It keeps the last `ticks` ticks, or all if that is 0. Each is in the file as it ends.
bool btl_start_trace(struct btl_agent *agent,
                     const char *path,
                     size_t ticks);

// Ends the agent's trace, if it has one, and reports any error in writing it. Freeing the agent ends it too.
bool btl_finish_trace(struct btl_agent *agent);

// The path through the source to each thing that the agent runs now.
const struct btl_paths *btl_running_paths(const struct btl_agent *agent);

// Defines an `enum`. Its values are places in `members`, which pair with a tree's by name.
//
// Define each type once: it is never freed. After an error, these functions give `BTL_NO_TYPE`.
btl_type btl_define_enum(const char *name, const char *const *members, size_t count);

// Defines a `type` whose values are small and plain, such as an entity or a position.
btl_type btl_define_struct(const struct btl_struct_type *definition);

// Defines a `type` whose values are of any size, and are held by reference.
btl_type btl_define_object(const struct btl_object_type *definition);

struct btl_watcher *btl_watcher_new(void);

// Watches this too. A file need not exist yet. A folder stands for every `.bt` file in and below it.
bool btl_watcher_watch(struct btl_watcher *watcher, const char *path);

// `BTL_SUCCESS` if a watched file has been saved, made or removed since this last said so. It never waits.
btl_status btl_watcher_take_change(struct btl_watcher *watcher);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

static inline btl_value btl_word_(btl_type type, int64_t word) {
  btl_value value;
  value.type = type;
  value.size = 0;
  value.as.integer = word;
  return value;
}

static inline btl_value btl_no_value(void) { return btl_word_(BTL_NO_TYPE, 0); }
static inline btl_value btl_bool(bool boolean) { return btl_word_(BTL_BOOL_TYPE, boolean ? 1 : 0); }
static inline btl_value btl_int(int64_t integer) { return btl_word_(BTL_INT_TYPE, integer); }
static inline btl_value btl_duration(int64_t nanoseconds) { return btl_word_(BTL_DURATION_TYPE, nanoseconds); }
static inline btl_value btl_member(btl_type type, int64_t place) { return btl_word_(type, place); }

static inline btl_value btl_float(double real) {
  btl_value value = btl_word_(BTL_FLOAT_TYPE, 0);
  value.as.real = real;
  return value;
}

// For a variable or an event: `0.7f` is stored as `0.7`.
static inline btl_value btl_f32(float real) {
  btl_value value = btl_word_(BTL_F32_TYPE, 0);
  value.as.real = real;
  return value;
}

// A string of 4 GiB or more is no value.
static inline btl_value btl_sized_string(const char *string, size_t size) {
  btl_value value = btl_word_(BTL_STRING_TYPE, 0);
  value.size = size & UINT32_MAX;
  value.as.string = string;
  return value.size == size ? value : btl_no_value();
}

// Null is no value.
static inline btl_value btl_string(const char *string) {
  return string ? btl_sized_string(string, strlen(string)) : btl_no_value();
}

// Null is `none`.
static inline btl_value btl_struct(btl_type type, const void *bytes) {
  btl_value value = btl_word_(type, 0);
  value.as.bytes = bytes;
  return value;
}

// Null is `none`.
static inline btl_value btl_object(btl_type type, void *object) {
  btl_value value = btl_word_(type, 0);
  value.as.object = object;
  return value;
}
