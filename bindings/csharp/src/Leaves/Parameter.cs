using System.Runtime.CompilerServices;
using Btlang.Native;
using Btlang.Values;

namespace Btlang;

/// <summary>One that a leaf's function takes after its context.</summary>
/// <param name="declared">As the function has it.</param>
/// <param name="id">It is asked for only when linking, so that a type can be named until then.</param>
/// <param name="passing">Null for a <see cref="Run"/>, which is no parameter in <c>.bt</c>.</param>
internal sealed class Parameter(Type declared, Func<uint> id, Passing? passing)
{
    public Type Declared => declared;

    public uint Id => id();

    public Passing? Passing => passing;

    public static Parameter Of<T>() =>
        Wrapping<T>.Wrapper?.Describe() ?? new(typeof(T), () => Codec<T>.Id, Codec<T>.IsNullable ? Native.Passing.Optional : Native.Passing.Required);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static unsafe T Read<T>(Call* call, int place, ref Loan? loans) =>
        Wrapping<T>.Wrapper is { } wrapper ? wrapper.Read(call, place, ref loans) : Codec<T>.Read(call->Arguments[place]);

    private static class Wrapping<T>
    {
        public static readonly IWrapper<T>? Wrapper = default(T) as IWrapper<T>;
    }
}

/// <summary>A parameter that is more than a value. Each is a struct, so that its default can speak for its type with no reflection.</summary>
internal unsafe interface IWrapper<TSelf>
{
    Parameter Describe();

    TSelf Read(Call* call, int place, ref Loan? loans);
}
