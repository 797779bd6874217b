using System.Runtime.InteropServices;

namespace Btlang.Native;

/// <summary>The functions of btlang.h. Its <c>bool</c> is a byte.</summary>
internal static unsafe class Library
{
    public const CallingConvention C = CallingConvention.Cdecl;
    private const string Name = "btlang_c";
    private const UnmanagedType Text = UnmanagedType.LPUTF8Str;

    [DllImport(Name, CallingConvention = C)] public static extern byte btl_get_variable(Handle agent, [MarshalAs(Text)] string name, uint type, Value* value);
    [DllImport(Name, CallingConvention = C)] public static extern Value* btl_copy_variable(Handle agent, [MarshalAs(Text)] string name, uint type);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_set_variable(Handle agent, [MarshalAs(Text)] string name, Value value);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_send(Handle agent, [MarshalAs(Text)] string name, Value* values, nuint count);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_spawn(Handle behavior, ulong seed);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_clone(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_roll_back(Handle agent, Handle snapshot);
    [DllImport(Name, CallingConvention = C)] public static extern long btl_now(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_is_running(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern long btl_asleep_until(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_link(Handle host, Handle program, [MarshalAs(Text)] string entry);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_crowd_new(Handle behavior);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_crowd_add(Handle crowd, Handle agent, IntPtr context);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_member_leave(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_crowd_tick(Handle crowd, IntPtr world, long step);
    [DllImport(Name, CallingConvention = C)] public static extern long btl_crowd_sleepers(Handle crowd);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_member_stop(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_member_start(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_member_answer(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern RawError* btl_last_error();
    [DllImport(Name, CallingConvention = C)] public static extern void btl_clear_error();
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_free(IntPtr handle);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_host_new();
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_host_add(Handle host, RawLeaf* leaf);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_host_declarations(Handle host);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_set(Call* call, nuint parameter, Value value);
    [DllImport(Name, CallingConvention = C)] public static extern Value btl_keep(Call* call, Value value);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_break(Call* call, IntPtr message, IntPtr payload, IntPtr freePayload);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_loader_new();
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_loader_module(Handle loader, [MarshalAs(Text)] string name, [MarshalAs(Text)] string source);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_loader_set(Handle loader, [MarshalAs(Text)] string name, [MarshalAs(Text)] string value);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_loader_renamed(Handle loader, [MarshalAs(Text)] string from, [MarshalAs(Text)] string to);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_loader_folder(Handle loader, [MarshalAs(Text)] string folder);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_loader_reader(Handle loader, IntPtr read, IntPtr data, IntPtr freeData);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_save(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_restore(Handle behavior, byte* save, nuint size, out Handle report);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_reload(Handle agent, Handle edited, IntPtr context, IntPtr world);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_crowd_reload(Handle crowd, Handle edited, IntPtr world);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_load(Handle loader, [MarshalAs(Text)] string path);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_parse(Handle loader, [MarshalAs(Text)] string source);
    [DllImport(Name, CallingConvention = C)] public static extern RawDiagnostics* btl_program_warnings(Handle program);
    [DllImport(Name, CallingConvention = C)] public static extern long btl_program_run_tests(Handle program);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_cleanup_argument(Handle report, nuint action, nuint argument, uint type, Value* value);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_write(IntPtr sink, byte* data, nuint size);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_table_new(Handle program, [MarshalAs(Text)] string name, uint* parameters, nuint count, uint result);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_table_may_lack_value(Handle table);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_table_evaluate(Handle table, Value* arguments, nuint rows, Value* results);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_tick(Handle agent, IntPtr context, IntPtr world, long step);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_stop(Handle agent, IntPtr context, IntPtr world, long step);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_halt(Handle agent, IntPtr context, IntPtr world);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_reset(Handle agent, IntPtr context, IntPtr world);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_start_trace(Handle agent, [MarshalAs(Text)] string path, nuint ticks);
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_finish_trace(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_running_paths(Handle agent);
    [DllImport(Name, CallingConvention = C)] public static extern uint btl_define_enum(IntPtr name, IntPtr* members, nuint count);
    [DllImport(Name, CallingConvention = C)] public static extern uint btl_define_struct(RawStructType* definition);
    [DllImport(Name, CallingConvention = C)] public static extern uint btl_define_object(RawObjectType* definition);
    [DllImport(Name, CallingConvention = C)] public static extern Handle btl_watcher_new();
    [DllImport(Name, CallingConvention = C)] public static extern byte btl_watcher_watch(Handle watcher, [MarshalAs(Text)] string path);
    [DllImport(Name, CallingConvention = C)] public static extern int btl_watcher_take_change(Handle watcher);
}
