using System;

namespace Groundwork.Native
{
    /// <summary>One small piece of the work of making and destroying objects.</summary>
    internal readonly struct Step
    {
        public readonly GwStepKind Kind;
        public readonly ulong Group;
        public readonly GwTile Tile;
        public readonly int Index;
        public readonly GwCollider Collider;
        public readonly string Message;
        public readonly float VisibleTo;
        public readonly bool CastsShadow;
        public readonly GwKitUse KitUse;
        public readonly uint KitKey;
        public readonly bool IsHorizon;

        /// <summary>Only on opening. The taker owns it.</summary>
        public readonly Model Model;

        public unsafe Step(in GwStep step)
        {
            (Kind, Group, Tile, Index, Collider) = (step.Kind, step.Group, step.Tile, (int)step.First, step.Collider);
            VisibleTo = step.VisibleTo;
            CastsShadow = step.CastsShadow != 0;
            KitUse = step.KitUse;
            KitKey = step.KitKey;
            IsHorizon = step.IsHorizon != 0;
            Message = OwnedHandle.Text(step.Message);
            Model = step.Model != 0 ? new Model(step.Model) : null;
        }
    }

    /// <summary>The core's order and pace for that work.</summary>
    internal sealed unsafe class Schedule : IDisposable
    {
        private readonly OwnedHandle handle;

        public Schedule()
        {
            ulong id;
            Status.Check(Api.gw_schedule_create(&id));
            handle = new OwnedHandle(Id = id, Api.gw_schedule_destroy);
        }

        public ulong Id { get; }

        /// <summary>With null, it only closes a level that is unfinished.</summary>
        public void Show(Model arranged)
        {
            using OwnedHandle.Lease? model = arranged?.Handle.Borrow();
            Status.Check(Api.gw_schedule_show(Id, model?.Id ?? 0));
        }

        public void BeginFrame(double milliseconds) => Status.Check(Api.gw_schedule_begin_frame(Id, milliseconds));

        public bool Next(out Step step)
        {
            GwStep next;
            Status.Check(Api.gw_schedule_next(Id, &next));
            step = new Step(next);
            return step.Kind != GwStepKind.None;
        }

        public void Dispose() => handle.Dispose();
    }
}
