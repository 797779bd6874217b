namespace Btlang;

/// <summary>What is lent to a leaf for one call, and then used again, so that a tick makes no garbage.</summary>
internal abstract class Loan
{
    /// <summary>The next of the same call's, or of the spare ones.</summary>
    private Loan? next;

    /// <summary>Tells one call's use of it from another's.</summary>
    public int Turn { get; private set; }

    public static T Take<T>(ref Loan? loans) where T : Loan, new()
    {
        var loan = Spare<T>.First ?? new T();
        (Spare<T>.First, loan.next, loans) = ((T?)loan.next, loans, loan);
        return loan;
    }

    /// <summary>Gives the library what the leaf has written.</summary>
    public static void CommitAll(Loan? loans)
    {
        for (; loans != null; loans = loans.next) loans.Commit();
    }

    public static void ReturnAll(Loan? loans)
    {
        while (loans is { } loan)
        {
            loans = loan.next;
            loan.Turn++;
            loan.Return();
        }
    }

    public static T During<T>(T? loan, int turn) where T : Loan => loan != null && loan.Turn == turn
        ? loan
        : throw new InvalidOperationException("An `Out` or a `Run` lasts only for the call that it is given to.");

    protected static void Shelve<T>(T loan) where T : Loan => (loan.next, Spare<T>.First) = (Spare<T>.First, loan);

    protected abstract void Commit();

    /// <summary>Lets go of what it holds, and shelves it.</summary>
    protected abstract void Return();

    private static class Spare<T> where T : Loan
    {
        [ThreadStatic] public static T? First;
    }
}
