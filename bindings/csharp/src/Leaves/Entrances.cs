using System.Runtime.InteropServices;
using Btlang.Native;

namespace Btlang;

/// <summary>The <see cref="Callbacks"/> through which the library calls every leaf.</summary>
internal static unsafe class Entrances
{
    [UnmanagedFunctionPointer(Library.C)] private delegate int ActionCall(Call* call);
    [UnmanagedFunctionPointer(Library.C)] private delegate void HaltCall(Call* call);
    [UnmanagedFunctionPointer(Library.C)] private delegate Value InputCall(Call* call);
    [UnmanagedFunctionPointer(Library.C)] private delegate nuint ListCall(Call* call, nuint index, Value* element);
    [UnmanagedFunctionPointer(Library.C)] private delegate void BatchCall(Call* calls, nuint count, void* results);

    private static readonly IntPtr ToAction = Callbacks.PointerTo<ActionCall>(Action), ToHalt = Callbacks.PointerTo<HaltCall>(Halt);
    private static readonly IntPtr ToInput = Callbacks.PointerTo<InputCall>(Input), ToList = Callbacks.PointerTo<ListCall>(List);
    private static readonly IntPtr ToBatch = Callbacks.PointerTo<BatchCall>(Batch);

    public static RawLeaf For(Role role, bool hasHook) => role switch
    {
        Role.Action => new() { Action = ToAction, Halt = hasHook ? ToHalt : default },
        Role.BatchAction => new() { BatchAction = ToBatch, Halt = hasHook ? ToHalt : default },
        Role.Input => new() { Input = ToInput },
        Role.BatchInput => new() { BatchInput = ToBatch },
        Role.List => new() { List = ToList },
        _ => new() { IsEvent = 1 },
    };

    [MonoPInvokeCallback(typeof(ActionCall))]
    private static int Action(Call* call) => (int)Enter(call, 1, null, null).Bits;

    [MonoPInvokeCallback(typeof(HaltCall))]
    private static void Halt(Call* call) => Enter(call, 1, null, null, isHalt: true);

    [MonoPInvokeCallback(typeof(InputCall))]
    private static Value Input(Call* call) => Enter(call, 1, null, null);

    [MonoPInvokeCallback(typeof(ListCall))]
    private static nuint List(Call* call, nuint index, Value* element)
    {
        *element = Enter(call, 1, &index, null);
        return index;
    }

    [MonoPInvokeCallback(typeof(BatchCall))]
    private static void Batch(Call* calls, nuint count, void* results) => Enter(calls, (int)count, null, results);

    private static Value Enter(Call* calls, int count, nuint* index, void* results, bool isHalt = false)
    {
        Arguments arguments = default;
        try
        {
            var leaf = Callbacks.Target<Leaf>(calls->Data);
            var (invoke, places) = isHalt ? leaf.Hook!.Value : (leaf.Invoke!, leaf.Places);
            arguments = new(calls, count, places) { Index = index == null ? 0 : *index, Results = results };
            var value = invoke(ref arguments);
            if (index != null) *index = arguments.Index;
            Loan.CommitAll(arguments.Loans);
            return value;
        }
        catch (Exception exception)
        {
            Errors.Break(calls, count, exception);
            return default;
        }
        finally
        {
            Loan.ReturnAll(arguments.Loans);
        }
    }
}
