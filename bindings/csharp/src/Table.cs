using Btlang.Native;
using Btlang.Values;
using static Btlang.Native.Errors;
using static Btlang.Native.Library;

namespace Btlang;

/// <summary>One of a program's rule tables. It never changes, serves any threads, and makes no garbage.</summary>
/// <typeparam name="R">With no value, a nullable is null, a float NaN, and a <c>bool</c> false.</typeparam>
public abstract unsafe class Table<R> : IDisposable
{
    /// <summary>So many cross at once.</summary>
    private protected const int Rows = 64;

    private readonly Handle handle;
    private readonly int width;
    private readonly Value noValue;

    private protected Table(BtProgram program, string name, uint[] parameters)
    {
        width = parameters.Length;
        fixed (uint* first = parameters) handle = Check(btl_table_new(program.Handle, Utf8.Whole(name), first, (nuint)width, Codec<R>.Id));
        if (Codec<R>.IsNullable || typeof(R) == typeof(bool)) return;
        if (typeof(R) == typeof(float) || typeof(R) == typeof(double))
        {
            noValue = new(TypeId.F64, BitConverter.DoubleToInt64Bits(double.NaN));
        }
        else if (Check(btl_table_may_lack_value(handle)) == (int)Status.Success)
        {
            throw new ArgumentException($"`{name}` may have no value, so ask for a `{typeof(R).Name}?`.");
        }
    }

    /// <summary>Frees it now.</summary>
    public void Dispose()
    {
        handle.Dispose();
        GC.SuppressFinalize(this);
    }

    /// <summary>No table has a parameter that needs disposing.</summary>
    private protected static Value V<T>(T argument) => Codec<T>.Lend(argument).Value;

    private protected R One(ReadOnlySpan<Value> row)
    {
        Value result;
        fixed (Value* first = row) Check(btl_table_evaluate(handle, first, 1, &result));
        return Read(result);
    }

    /// <summary>Up to <see cref="Rows"/> rows from <paramref name="start"/>, which <see cref="Fill"/> has written.</summary>
    private protected void Many(Value* rows, Span<R> results, int start)
    {
        var count = Math.Min(Rows, results.Length - start);
        var all = stackalloc Value[Rows];
        Check(btl_table_evaluate(handle, rows, (nuint)count, all));
        for (var row = 0; row < count; row++) results[start + row] = Read(all[row]);
    }

    private protected void Fill<T>(Value* first, ReadOnlySpan<T> column, int start, int length)
    {
        if (column.Length != length) throw new ArgumentException($"A column has {column.Length} rows, and the results have {length}.");
        for (var row = 0; row < Math.Min(Rows, length - start); row++) first[row * width] = V(column[start + row]);
    }

    private R Read(in Value result) => Codec<R>.Read(result.Type == TypeId.None ? noValue : result);
}
