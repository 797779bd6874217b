using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Btlang.Native;

/// <summary>Turns the library's errors into exceptions, and carries the host's own across it.</summary>
internal static unsafe class Errors
{
    /// <summary>What an object's own function has thrown during the call that is under way.</summary>
    [ThreadStatic] private static ExceptionDispatchInfo? held;

    public static ErrorKind LastKind => Library.btl_last_error()->Code;

    public static void Check(byte isDone)
    {
        if (isDone == 0) throw Take();
    }

    public static int Check(int answer) => answer < 0 ? throw Take() : answer;

    public static long Check(long answer) => answer < 0 ? throw Take() : answer;

    public static Handle Check(Handle handle)
    {
        if (held != null) handle.Dispose();
        ThrowHeld();
        return handle.IsInvalid ? throw Take() : handle;
    }

    public static void ThrowHeld()
    {
        (var thrown, held) = (held, null);
        thrown?.Throw();
    }

    /// <summary>For the check of the call's result to throw.</summary>
    public static void Hold(Exception exception) => held ??= ExceptionDispatchInfo.Capture(exception);

    public static void Break(Call* calls, int count, Exception exception)
    {
        var payload = GCHandle.ToIntPtr(GCHandle.Alloc(ExceptionDispatchInfo.Capture(exception)));
        _ = Library.btl_break(calls, IntPtr.Zero, payload, Callbacks.Free);
        for (var place = 1; place < count; place++) _ = Library.btl_break(calls + place, IntPtr.Zero, IntPtr.Zero, IntPtr.Zero);
    }

    /// <summary>Throws the last error. Its result is only for <c>throw</c>, so that the compiler knows.</summary>
    public static Exception Take()
    {
        var error = TakeLast();
        error.Throw();
        return error.SourceException;
    }

    /// <summary>A leaf's own exception, with its stack trace, or else the library's.</summary>
    public static ExceptionDispatchInfo TakeLast()
    {
        var error = Library.btl_last_error();
        var taken = error->FreePayload == Callbacks.Free
            ? Callbacks.Target<ExceptionDispatchInfo>(error->Payload)
            : ExceptionDispatchInfo.Capture(new BtException(*error));
        Library.btl_clear_error();
        return taken;
    }
}
