using Btlang.Native;
using Btlang.Values;

namespace Btlang;

/// <summary>An action's <c>out</c> parameter, for the length of one call.</summary>
public readonly unsafe struct Out<T> : IWrapper<Out<T>>
{
    private readonly Cell? cell;
    private readonly int turn;

    private Out(Cell cell) => (this.cell, turn) = (cell, cell.Turn);

    /// <summary>The variable's value. What you set is written when the leaf returns, unless it throws.</summary>
    public T Value
    {
        get => Loan.During(cell, turn).Value;
        set => (Loan.During(cell, turn).Value, cell!.IsSet) = (value, true);
    }

    Parameter IWrapper<Out<T>>.Describe() => new(typeof(Out<T>), () => Codec<T>.Id, Passing.Out);

    Out<T> IWrapper<Out<T>>.Read(Call* call, int place, ref Loan? loans)
    {
        var taken = Loan.Take<Cell>(ref loans);
        taken.Call = call;
        (taken.Place, taken.Value) = (place, Codec<T>.Read(call->Arguments[place]));
        return new(taken);
    }

    private sealed class Cell : Loan
    {
        public Call* Call;
        public int Place;
        public T Value = default!;
        public bool IsSet;

        [Preserve]
        public Cell() { }

        protected override void Commit()
        {
            if (!IsSet) return;
            using var lent = Codec<T>.Lend(Value);
            _ = Library.btl_set(Call, (nuint)Place, lent.Value);
        }

        protected override void Return()
        {
            (Value, IsSet) = (default!, false);
            Shelve(this);
        }
    }
}
