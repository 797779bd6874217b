using Btlang.Native;
using Btlang.Values;

namespace Btlang;

/// <summary>A parameter that accepts an object that is <c>none</c>, or a string that is left out. For a value type, write <c>T?</c>.</summary>
public readonly unsafe struct Optional<T> : IWrapper<Optional<T>> where T : class
{
    private Optional(T? value) => Value = value;

    /// <summary>Null if there is none.</summary>
    public T? Value { get; }

    Parameter IWrapper<Optional<T>>.Describe() => new(typeof(Optional<T>), () => Codec<T>.Id, Passing.Optional);

    Optional<T> IWrapper<Optional<T>>.Read(Call* call, int place, ref Loan? loans) => new(Codec<T>.Read(call->Arguments[place]));
}
