using System.Runtime.InteropServices;

namespace Btlang.Native;

/// <summary>Anything that <c>btl_free</c> frees. Each keeps what it needs of the others, so they can go in any order.</summary>
internal sealed unsafe class Handle : SafeHandle
{
    [Preserve]
    public Handle() : base(IntPtr.Zero, ownsHandle: true) { }

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>An agent's context, which leaves are given for as long as the agent is there.</summary>
    public IntPtr Context { get; set; }

    /// <summary>It lasts until this is disposed or collected.</summary>
    public ref T View<T>() where T : unmanaged => ref *(T*)handle;

    protected override bool ReleaseHandle()
    {
        var isFreed = Library.btl_free(handle) != 0;
        if (Context != IntPtr.Zero) GCHandle.FromIntPtr(Context).Free();
        return isFreed;
    }
}
