using Btlang.Native;
using Btlang.Values;

namespace Btlang;

/// <summary>Tells an action whether a call starts it.</summary>
public readonly unsafe struct Run : IWrapper<Run>
{
    private Run(bool isStarting) => IsStarting = isStarting;

    /// <summary>Otherwise it is resumed, or halted.</summary>
    public bool IsStarting { get; }

    Parameter IWrapper<Run>.Describe() => new(typeof(Run), () => TypeId.None, null);

    Run IWrapper<Run>.Read(Call* call, int place, ref Loan? loans) => new(call->IsStarting != 0);
}

/// <summary>What an action keeps from its start to its ending. This itself lasts for one call.</summary>
public readonly unsafe struct Run<T> : IWrapper<Run<T>>
{
    /// <summary>For <c>btl_set</c>.</summary>
    private const nuint StatePlace = 32;

    private readonly Cell? cell;
    private readonly int turn;

    private Run(Cell cell, bool isStarting) => (this.cell, turn, IsStarting) = (cell, cell.Turn, isStarting);

    /// <inheritdoc cref="Run.IsStarting"/>
    public bool IsStarting { get; }

    /// <summary>Zero or null at the start.</summary>
    public ref T State => ref Loan.During(cell, turn).State;

    private static bool IsObject => Codec<T>.Shape.Kind == Kind.Object;

    Parameter IWrapper<Run<T>>.Describe() => Codec<T>.IsNullable || Codec<T>.Shape.Kind == Kind.String
        ? throw new NotSupportedException("An action's state is a number, a plain struct or an object, and no string or nullable.")
        : new(typeof(Run<T>), () => Codec<T>.StateId, null);

    Run<T> IWrapper<Run<T>>.Read(Call* call, int place, ref Loan? loans)
    {
        var taken = Loan.Take<Cell>(ref loans);
        taken.Call = call;
        taken.State = IsObject ? (T)Roots.Get(call->State)! : *(T*)call->State;
        return new(taken, call->IsStarting != 0);
    }

    private sealed class Cell : Loan
    {
        public Call* Call;
        public T State = default!;

        [Preserve]
        public Cell() { }

        protected override void Commit()
        {
            if (!IsObject)
            {
                *(T*)Call->State = State;
            }
            else if (!ReferenceEquals(State, Roots.Get(Call->State)))
            {
                using var lent = Codec<T>.Lend(State);
                _ = Library.btl_set(Call, StatePlace, lent.Value);
            }
        }

        protected override void Return()
        {
            State = default!;
            Shelve(this);
        }
    }
}
