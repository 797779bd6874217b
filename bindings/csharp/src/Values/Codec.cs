using System.Runtime.CompilerServices;
using Btlang.Native;

namespace Btlang.Values;

/// <summary>
/// Takes a <typeparamref name="T"/> across. It goes by the value's bytes, since a box is garbage, and since a compiler
/// that works ahead of time has no code for a generic type that is put together at run time.
/// </summary>
internal static unsafe class Codec<T>
{
    private static readonly Type? Underlying = Nullable.GetUnderlyingType(typeof(T));
    public static readonly bool IsNullable = Underlying != null;
    public static readonly Shape Shape = Shape.Of(Underlying ?? typeof(T));

    // Copies, which the JIT takes for constants.
    private static readonly Kind Kind = Shape.Kind;
    private static readonly int Size = Shape.Size;

    /// <summary>Within a nullable. Runtimes differ in which comes first.</summary>
    private static readonly int FlagAt = IsNullable && !HasFlagFirst() ? Size : 0;
    private static readonly int ValueAt = IsNullable && FlagAt == 0 ? sizeof(T) - Size : 0;

    private static readonly string? Refusal = Shape.Refusal
        ?? (Kind == Kind.Struct && sizeof(T) - Size > (IsNullable ? Shape.Alignment : 0)
            ? "it has padding, and structs are compared and saved byte for byte. Put its larger fields first and fill it up, or make it a class"
            : null);

    /// <summary>Ask for this before any other use.</summary>
    public static uint Id => Refusal == null ? Shape.Id : throw new NotSupportedException($"`{Shape.Name}` cannot be a tree's value: {Refusal}.");

    /// <summary>The type under which an action keeps it.</summary>
    public static uint StateId => Kind is Kind.Struct or Kind.Object ? Id : Shape.Number;

    /// <summary>No value and <c>none</c> are the default.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T Read(in Value value)
    {
        T result = default!;
        if (value.Type == TypeId.None || (Kind == Kind.Struct && value.Bits == 0)) return result;
        if (Kind == Kind.String) return (T)(object)Strings.Of(new((byte*)value.Pointer, checked((int)value.Size)));
        if (Kind == Kind.Object) return (T)Roots.Get(value.Pointer)!;

        var place = (byte*)&result + ValueAt;
        if (IsNullable) ((byte*)&result)[FlagAt] = 1;
        switch (Kind)
        {
            case Kind.Single: *(float*)place = (float)BitConverter.Int64BitsToDouble(value.Bits); break;
            case Kind.Duration: *(TimeSpan*)place = Time.Span(value.Bits); break;
            case Kind.Enum: Store(place, Shape.Members[value.Bits]); break;
            case Kind.Struct: Buffer.MemoryCopy((byte*)value.Pointer, place, Size, Size); break;
            default: Store(place, value.Bits); break;
        }
        return result;
    }

    /// <summary>Null is no value, or <c>none</c>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Lent Lend(T value)
    {
        if (Kind == Kind.String) return Lent.Of((string?)(object?)value);
        if (Kind == Kind.Object) return new(new(Id, (long)Roots.Add(value)), Kind);
        if (IsNullable && ((byte*)&value)[FlagAt] == 0) return new(new(Kind == Kind.Struct ? Id : TypeId.None, 0), Kind.Bool);

        var place = (byte*)&value + ValueAt;
        var bits = Kind switch
        {
            Kind.Single => BitConverter.DoubleToInt64Bits(*(float*)place),
            Kind.Duration => Time.Nanoseconds(*(TimeSpan*)place),
            Kind.Signed => Load(place) << (64 - 8 * Size) >> (64 - 8 * Size),
            Kind.Enum => PlaceOf(Load(place)),
            Kind.Struct => Lent.Copy(place, Size),
            _ => Load(place),
        };
        return new(new(Id, bits), Kind);
    }

    private static int PlaceOf(long bits)
    {
        var place = Shape.Members.AsSpan().IndexOf(bits);
        return place >= 0 ? place : throw new ArgumentException($"{bits} is no member of `{Shape.Name}`.");
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static long Load(byte* place) => Size switch { 1 => *place, 2 => *(ushort*)place, 4 => *(uint*)place, _ => *(long*)place };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Store(byte* place, long bits)
    {
        if (Size == 1) *place = (byte)bits;
        else if (Size == 2) *(ushort*)place = (ushort)bits;
        else if (Size == 4) *(uint*)place = (uint)bits;
        else *(long*)place = bits;
    }

    private static bool HasFlagFirst()
    {
        var zero = (T)RuntimeHelpers.GetUninitializedObject(Underlying!);
        return *(byte*)&zero != 0;
    }
}
