/* The scenes of robots on Bullet. Its tolerances suit bodies about one unit across, so lengths are
 * in tenths of a metre. */
#include <memory>
#include <vector>

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletDynamics/ConstraintSolver/btNNCGConstraintSolver.h>
#include <btBulletDynamicsCommon.h>

extern "C" {
#include "peers/peer.h"
#include "peers/rig.h"
}

const Option peer_options[] = {{"iterations", nullptr, "10", nullptr},
                               {"substeps", nullptr, "1", nullptr},
                               {"erp", nullptr, "0.8", nullptr}, // Of joints.
                               {"solver", "impulse nncg", "impulse", nullptr},
                               {"docks", "fixed hinge", "hinge", nullptr},
                               {"friction_axes", "1 2", "1", nullptr},
                               {nullptr, nullptr, nullptr, nullptr}};

namespace
{

const double units_a_metre = 10;
const btScalar hull_margin = 0.01F; // It rounds a hull outward, so it is less than the usual 0.04.

btVector3 vector_of(const double v[3], double scale = units_a_metre)
{
    return {btScalar(scale * v[0]), btScalar(scale * v[1]), btScalar(scale * v[2])};
}

btTransform transform_of(const RigPose &pose)
{
    const double *q = pose.turn;
    return btTransform({btScalar(q[1]), btScalar(q[2]), btScalar(q[3]), btScalar(q[0])},
                       vector_of(pose.at));
}

/* The pools are fixed in size, and past their end every contact costs a malloc. */
btDefaultCollisionConstructionInfo pools_for(const Rig &rig)
{
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = info.m_defaultMaxCollisionAlgorithmPoolSize =
        4096 + 12 * int(rig.body_count);
    return info;
}

std::unique_ptr<btConstraintSolver> create_solver(const Setup *setup)
{
    if (setup_is(setup, "solver", "nncg"))
        return std::make_unique<btNNCGConstraintSolver>();
    return std::make_unique<btSequentialImpulseConstraintSolver>();
}

std::unique_ptr<btCollisionShape> create_field(const RigShape &from)
{
    const int up = 2;
    const bool splits_as_shoal_does = true;
    auto field = std::make_unique<btHeightfieldTerrainShape>(
        from.columns, from.rows, from.heights, btScalar(-from.size[2]), btScalar(from.size[2]), up,
        splits_as_shoal_does);
    const double pitch[3] = {from.size[0] / (from.columns - 1), from.size[1] / (from.rows - 1), 1};
    field->setLocalScaling(vector_of(pitch));
    field->setMargin(0);
    return field;
}

std::unique_ptr<btCollisionShape> create_shape(const RigShape &from)
{
    if (from.kind == RIG_BOX)
        return std::make_unique<btBoxShape>(vector_of(from.size) / 2);
    if (from.kind == RIG_CYLINDER)
        return std::make_unique<btCylinderShapeZ>(vector_of(from.size) / 2);
    if (from.kind == RIG_FIELD)
        return create_field(from);
    auto hull = std::make_unique<btConvexHullShape>();
    hull->setMargin(hull_margin);
    for (size_t i = 0; i < from.point_count; i++) {
        const btVector3 point = vector_of(from.points + 3 * i);
        hull->addPoint(point - hull_margin * point.normalized());
    }
    return hull;
}

/* A body's user index is its place in the rig. The ground has none. */
struct Kinship : btOverlapFilterCallback {
    explicit Kinship(const Rig &whole) : rig(whole)
    {
    }

    bool needBroadphaseCollision(btBroadphaseProxy *one, btBroadphaseProxy *other) const override
    {
        const int a = static_cast<btCollisionObject *>(one->m_clientObject)->getUserIndex();
        const int b = static_cast<btCollisionObject *>(other->m_clientObject)->getUserIndex();
        if (a >= 0 && b >= 0)
            return rig_may_collide(&rig, size_t(a), size_t(b));
        const RigBody &body = rig.bodies[btMax(a, b)];
        return body.mass > 0 && !body.is_ghost;
    }

    const Rig &rig;
};

} // namespace

struct Peer {
    explicit Peer(const Setup *setup)
        : rig(rig_create(setup->job)), substeps(btMax(int(setup_number(setup, "substeps")), 1)),
          span(rig.job->workload.timestep / substeps), kinship(rig), configuration(pools_for(rig)),
          dispatcher(&configuration), solver(create_solver(setup)),
          world(&dispatcher, &broad_phase, solver.get(), &configuration)
    {
        configure(setup);
        for (size_t i = 0; i < rig.shape_count; i++)
            shapes.push_back(create_shape(rig.shapes[i]));
        bodies.reserve(rig.body_count + 1);
        for (size_t i = 0; i < rig.body_count; i++)
            add_body(rig.bodies[i], int(i));
        if (rig.has_ground)
            add_ground();
        for (size_t i = 0; i < rig.joint_count; i++)
            add_joint(rig.joints[i], setup_is(setup, "docks", "hinge"));
        broad_phase.optimize();
    }

    /* Dropping the pairs first saves a search through all of them for each body that is removed. */
    ~Peer()
    {
        btOverlappingPairCache *cache = broad_phase.getOverlappingPairCache();
        for (int i = cache->getNumOverlappingPairs(); i-- > 0;) {
            const btBroadphasePair &pair = cache->getOverlappingPairArray()[i];
            cache->removeOverlappingPair(pair.m_pProxy0, pair.m_pProxy1, &dispatcher);
        }
        rig_free(&rig);
    }

    void step()
    {
        for (int substep = 0; substep < substeps; substep++) {
            for (size_t i = 0; i < rig.joint_count; i++)
                if (rig.joints[i].is_hinge)
                    drive(static_cast<btHingeConstraint &>(*joints[i]), i);
            world.stepSimulation(btScalar(span), 0);
            time += span;
        }
    }

    void read(ShoalBodyState *states) const
    {
        for (size_t i = 0; i < rig.body_count; i++) {
            const btVector3 p = bodies[i].getCenterOfMassPosition() / btScalar(units_a_metre);
            const btQuaternion q = bodies[i].getOrientation();
            const RigPose pose = {{p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}};
            if (rig.bodies[i].mass > 0)
                rig_report(&rig, i, &pose, states);
        }
    }

  private:
    Rig rig;
    const int substeps;
    const double span;
    double time = 0;
    Kinship kinship;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher;
    btDbvtBroadphase broad_phase;
    std::unique_ptr<btConstraintSolver> solver;
    btEmptyShape nothing;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<btRigidBody> bodies; // Side by side in memory, and never moved.
    std::vector<std::unique_ptr<btTypedConstraint>> joints;
    btDiscreteDynamicsWorld world;

    void configure(const Setup *setup)
    {
        world.setGravity({0, 0, btScalar(-rig.job->gravity * units_a_metre)});
        world.setForceUpdateAllAabbs(false);
        world.getPairCache()->setOverlapFilterCallback(&kinship);
        btContactSolverInfo &info = world.getSolverInfo();
        info.m_numIterations = int(setup_number(setup, "iterations"));
        info.m_erp = btScalar(setup_number(setup, "erp"));
        if (setup_is(setup, "friction_axes", "2"))
            info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    }

    /* Bullet multiplies the frictions of two bodies. */
    void add_body(const RigBody &from, int index)
    {
        btRigidBody &body = bodies.emplace_back(
            btScalar(from.mass), nullptr, from.is_ghost ? &nothing : shapes[from.shape].get(),
            vector_of(from.inertia, units_a_metre * units_a_metre));
        body.setCenterOfMassTransform(transform_of(from.pose));
        body.setFriction(btScalar(sqrt(from.friction)));
        body.setUserIndex(index);
        if (from.mass > 0)
            body.setActivationState(DISABLE_DEACTIVATION);
        world.addRigidBody(&body);
    }

    /* A box, since a plane would give a body only one new point in a step. */
    void add_ground()
    {
        const double *extent = rig.job->workload.testbed.half_extent;
        const double half_edges[3] = {extent[0] + 0.2, extent[1] + 0.2, 0.2};
        shapes.push_back(std::make_unique<btBoxShape>(vector_of(half_edges)));
        const RigPose pose = {{0, 0, -half_edges[2]}, {1, 0, 0, 0}};
        add_body({shapes.size() - 1, pose, 0, {0, 0, 0}, rig.ground_friction, false}, -1);
    }

    void add_joint(const RigJoint &from, bool docks_are_hinges)
    {
        btRigidBody &a = bodies[from.a], &b = bodies[from.b];
        const btTransform on_a = transform_of(from.on_a), on_b = transform_of(from.on_b);
        if (from.is_hinge || docks_are_hinges) {
            auto hinge = std::make_unique<btHingeConstraint>(a, b, on_a, on_b, true);
            if (from.has_limits || !from.is_hinge)
                hinge->setLimit(btScalar(from.lower), btScalar(from.upper));
            hinge->enableAngularMotor(
                from.is_hinge, 0,
                btScalar(from.most_torque * span * units_a_metre * units_a_metre));
            joints.push_back(std::move(hinge));
        } else {
            joints.push_back(std::make_unique<btFixedConstraint>(a, b, on_a, on_b));
        }
        world.addConstraint(joints.back().get());
    }

    void drive(btHingeConstraint &hinge, size_t index)
    {
        hinge.setMotorTargetVelocity(
            btScalar(rig_motor_speed(&rig, index, hinge.getHingeAngle(), time, span)));
    }
};

bool peer_runs(WorkloadKind kind)
{
    return workload_has_robots(kind);
}

void peer_write_version(Text *version)
{
    text_printf(version, "Bullet %d.%02d, %s precision", btGetVersion() / 100, btGetVersion() % 100,
                sizeof(btScalar) == sizeof(double) ? "double" : "single");
}

Peer *peer_create(const Setup *setup, const ShoalBodyState * /* The scene says as much. */)
{
    return new Peer(setup);
}

void peer_free(Peer *peer)
{
    delete peer;
}

void peer_step(Peer *peer)
{
    peer->step();
}

void peer_read(const Peer *peer, ShoalBodyState *cubes)
{
    peer->read(cubes);
}
