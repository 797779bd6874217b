using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Btlang.Native;

namespace Btlang.Values;

/// <summary>A value, with what it points to, until this is disposed.</summary>
internal readonly unsafe struct Lent(Value value, Kind kind) : IDisposable
{
    public readonly Value Value = value;

    public static Lent Of(string? text)
    {
        if (text == null) return default;
        var size = Encoding.UTF8.GetByteCount(text);
        var bytes = Marshal.AllocHGlobal(size + 1);
        Encoding.UTF8.GetBytes(text, new Span<byte>((byte*)bytes, size + 1));
        return new(new(TypeId.String, (long)bytes, (uint)size), Kind.String);
    }

    public static long Copy(byte* bytes, int size)
    {
        var copy = Marshal.AllocHGlobal(size);
        Buffer.MemoryCopy(bytes, (byte*)copy, size, size);
        return (long)copy;
    }

    /// <summary>Disposes this, and gives a copy that outlasts the leaf's return.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Value GiveTo(Call* call) => kind < Kind.Struct ? Value : Keep(call);

    public void Dispose()
    {
        if (kind == Kind.Object) Roots.Remove(Value.Pointer);
        else if (kind is Kind.Struct or Kind.String) Marshal.FreeHGlobal(Value.Pointer);
    }

    private Value Keep(Call* call)
    {
        using (this) return Library.btl_keep(call, Value);
    }
}
