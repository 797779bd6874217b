using System.Runtime.InteropServices;
using Btlang.Native;

namespace Btlang.Values;

/// <summary>Tells the library what it can do with a <see cref="Shape"/>'s values.</summary>
internal static unsafe class Definitions
{
    [UnmanagedFunctionPointer(Library.C)] private delegate IntPtr Giver(IntPtr shape, IntPtr value);
    [UnmanagedFunctionPointer(Library.C)] private delegate void Taker(IntPtr shape, IntPtr value);
    [UnmanagedFunctionPointer(Library.C)] private delegate byte Writer(IntPtr shape, IntPtr value, IntPtr sink);
    [UnmanagedFunctionPointer(Library.C)] private delegate IntPtr Reader(IntPtr shape, byte* bytes, nuint size);

    private static readonly RawObjectType Functions = new()
    {
        Retain = Callbacks.PointerTo<Giver>(Retain),
        Release = Callbacks.PointerTo<Taker>(Release),
        Save = Callbacks.PointerTo<Writer>(Save),
        Restore = Callbacks.PointerTo<Reader>(Restore),
        Show = Callbacks.PointerTo<Writer>(Show),
        Copy = Callbacks.PointerTo<Giver>(Copy),
    };

    public static uint Struct(Shape shape, RawStructType definition)
    {
        (definition.Show, definition.Data) = (Functions.Show, Callbacks.Weak(shape));
        return Library.btl_define_struct(&definition);
    }

    public static uint Object(Shape shape, IntPtr name)
    {
        var definition = Functions with { Name = name, Data = Callbacks.Weak(shape) };
        return Library.btl_define_object(&definition);
    }

    [MonoPInvokeCallback(typeof(Giver))]
    private static IntPtr Retain(IntPtr shape, IntPtr value) => Roots.Add(Roots.Get(value));

    [MonoPInvokeCallback(typeof(Taker))]
    private static void Release(IntPtr shape, IntPtr value) => Roots.Remove(value);

    [MonoPInvokeCallback(typeof(Writer))]
    private static byte Save(IntPtr shape, IntPtr value, IntPtr sink) =>
        Utf8.Write(sink, Holding(() => Callbacks.Target<Shape>(shape).Save?.Invoke(Roots.Get(value)!)));

    [MonoPInvokeCallback(typeof(Reader))]
    private static IntPtr Restore(IntPtr shape, byte* bytes, nuint size)
    {
        var saved = new Items { First = bytes, Count = size };
        return Roots.Add(Holding(() => Callbacks.Target<Shape>(shape).Restore?.Invoke(saved.AsSpan<byte>().ToArray())));
    }

    [MonoPInvokeCallback(typeof(Giver))]
    private static IntPtr Copy(IntPtr shape, IntPtr value) => Roots.Add(Holding(() => (Roots.Get(value) as ICloneable)?.Clone()));

    [MonoPInvokeCallback(typeof(Writer))]
    private static byte Show(IntPtr shape, IntPtr value, IntPtr sink)
    {
        try
        {
            return Utf8.Write(sink, Callbacks.Target<Shape>(shape).Show?.Invoke(value));
        }
        catch (Exception exception)
        {
            // A trace must not change what a tick does.
            return Utf8.Write(sink, exception.GetType().Name);
        }
    }

    private static T? Holding<T>(Func<T?> work) where T : class
    {
        try
        {
            return work();
        }
        catch (Exception exception)
        {
            Errors.Hold(exception);
            return null;
        }
    }
}
