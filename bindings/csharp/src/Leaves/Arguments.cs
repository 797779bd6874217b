using System.Runtime.CompilerServices;
using Btlang.Native;
using Btlang.Values;

namespace Btlang;

/// <summary>Calls a leaf's function with what it reads from the arguments, and gives what the library is to get.</summary>
internal delegate Value Invoke(ref Arguments it);

/// <summary>The same, but it gives what the function does.</summary>
internal delegate R Invoke<R>(ref Arguments it);

/// <summary>Those of one call, or of one batch, in the order in which the function takes them.</summary>
internal unsafe struct Arguments(Call* calls, int count, int[] places)
{
    public Loan? Loans;

    /// <summary>The element that a list is asked for, and then its length.</summary>
    public nuint Index;

    /// <summary>Where a batch's answers or results go.</summary>
    public void* Results;

    private int next;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly T Context<T>() => Callbacks.Target<T>(calls->Context);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T Next<T>() => Parameter.Read<T>(calls, places[next++], ref Loans);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly Value Result<R>(R result) => Codec<R>.Lend(result).GiveTo(calls);

    public Value Element<R>(IReadOnlyList<R>? list)
    {
        (var wanted, Index) = (Index, (nuint)(list?.Count ?? 0));
        return wanted < Index ? Result(list![(int)wanted]) : default;
    }

    /// <summary>It is a <see cref="Status"/> or a <c>bool</c>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Value Answer<R>(R answer) => new(TypeId.None, typeof(R) == typeof(bool) ? (*(bool*)&answer ? 1 : 0) : *(int*)&answer);

    /// <summary>What an action keeps, whether or not its function takes that.</summary>
    public Run<T> Run<T>() => Parameter.Read<Run<T>>(calls, 0, ref Loans);

    public ReadOnlySpan<T> Contexts<T>()
    {
        var column = Loan.Take<Column<T>>(ref Loans).Of(count);
        for (var row = 0; row < count; row++) column[row] = Callbacks.Target<T>(calls[row].Context);
        return column;
    }

    public ReadOnlySpan<T> NextColumn<T>()
    {
        var column = Loan.Take<Column<T>>(ref Loans).Of(count);
        for (var row = 0; row < count; row++) column[row] = Parameter.Read<T>(calls + row, places[next], ref Loans);
        next++;
        return column;
    }

    /// <summary>For the function to fill.</summary>
    public Span<R> Blank<R>(out Span<R> column) => column = Loan.Take<Column<R>>(ref Loans).Of(count);

    public readonly Value AllResults<R>(Span<R> column)
    {
        for (var row = 0; row < count; row++) ((Value*)Results)[row] = Codec<R>.Lend(column[row]).GiveTo(calls + row);
        return default;
    }

    public readonly Value AllAnswers<R>(Span<R> column)
    {
        for (var row = 0; row < count; row++) ((int*)Results)[row] = (int)Answer(column[row]).Bits;
        return default;
    }

    private sealed class Column<T> : Loan
    {
        private T[] items = [];
        private int used;

        [Preserve]
        public Column() { }

        public Span<T> Of(int count)
        {
            if (items.Length < count) items = new T[Math.Max(count, 256)];
            return items.AsSpan(0, used = count);
        }

        protected override void Commit() { }

        protected override void Return()
        {
            Array.Clear(items, 0, used);
            Shelve(this);
        }
    }
}
