using System.Runtime.InteropServices;

namespace Btlang.Native;

/// <summary>
/// What the library's calls back into .NET share. Each is a static method, since a compiler that works ahead of time can
/// make a way in for nothing else. None lets an exception out.
/// </summary>
internal static class Callbacks
{
    [UnmanagedFunctionPointer(Library.C)]
    private delegate void FreeData(IntPtr data);

    private static readonly List<Delegate> Kept = [];

    /// <summary>Frees a <see cref="GCHandle"/>.</summary>
    public static readonly IntPtr Free = PointerTo<FreeData>(FreeHandle);

    public static IntPtr PointerTo<T>(T callback) where T : Delegate
    {
        lock (Kept) Kept.Add(callback);
        return Marshal.GetFunctionPointerForDelegate(callback);
    }

    /// <summary>Whatever calls the library keeps the target alive. So a leaf or a context may refer to its agent, and both still be collected.</summary>
    public static IntPtr Weak(object target) => GCHandle.ToIntPtr(GCHandle.Alloc(target, GCHandleType.WeakTrackResurrection));

    public static T Target<T>(IntPtr handle) => (T)GCHandle.FromIntPtr(handle).Target!;

    [MonoPInvokeCallback(typeof(FreeData))]
    private static void FreeHandle(IntPtr data) => GCHandle.FromIntPtr(data).Free();
}
