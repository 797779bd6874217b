using System.Runtime.InteropServices;
using System.Text;

namespace Btlang.Native;

/// <summary>C strings that last until this is disposed.</summary>
internal sealed unsafe class Utf8 : IDisposable
{
    private readonly List<IntPtr> all = [];

    public IntPtr Add(string text)
    {
        all.Add(Marshal.StringToCoTaskMemUTF8(Whole(text)));
        return all[^1];
    }

    public void Dispose() => all.ForEach(Marshal.FreeCoTaskMem);

    /// <summary>Refuses one that C would cut short.</summary>
    public static string Whole(string text) =>
        (text ?? throw new ArgumentNullException(nameof(text))).Contains('\0')
            ? throw new ArgumentException("A name, a path or a source cannot hold a zero character.")
            : text;

    public static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

    public static byte Write(IntPtr sink, string? text) => Write(sink, text == null ? null : Encoding.UTF8.GetBytes(text));

    public static byte Write(IntPtr sink, byte[]? bytes)
    {
        if (bytes == null) return 0;
        fixed (byte* first = bytes) return Library.btl_write(sink, first, (nuint)bytes.Length);
    }
}
